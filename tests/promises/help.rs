//! The commands and their flags.

use crate::support::Home;

/// The help of `command`, and then that of each command that it lists.
fn helps(home: &Home, command: &[&str]) -> String {
    let own = home.text(&[command, &["--help"]].concat());
    let listed = own.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names.filter(|name| !["", "help"].contains(name)).map(|name| helps(home, &[command, &[name]].concat()));
    format!("===== {}\n{own}\n{}", [&["agentgem"], command].concat().join(" "), below.collect::<String>())
}

#[test]
fn commands_and_flags() {
    insta::assert_snapshot!(helps(&Home::new(), &[]));
}

/// One that was accepted and ignored could never be given a meaning.
#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let home = Home::new();
    for (line, flag) in [
        ("snooze 1h --json", "--json"),
        ("--json run true", "--json"),
        ("service install --dry-run --json", "--json"),
        ("warm --install-service --dry-run --json", "--json"),
        ("warm --install-service --dry-run --no-index", "--no-index"),
        ("show --raw --full", "--full"),
        ("setup pi --replace-statusline", "--replace-statusline"),
        ("guard replay --as claude --no-gate", "--no-gate"),
    ] {
        let said = home.error(&line.split(' ').collect::<Vec<_>>(), 2);
        assert!(said.contains(flag), "{line}: {said}");
    }
}
