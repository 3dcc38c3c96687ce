//! The units, and what is asked of their managers.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::manager::{PLIST, UNIT, home_with, real, take_calls};
use crate::support::{Claude, Desktop, Finish, Home};

const AWKWARD: [&str; 2] = ["my tools/100%h & <more>", r#"it's "$HOME" ${PATH} \n %%"#];
const ENABLE: &str = "--user enable --now agentgem-warm.service";
const RELOAD: &str = "--user daemon-reload";

fn link_binary(home: &Home, folder: &str) -> PathBuf {
    let link = home.path(folder).join("agentgem");
    fs::create_dir_all(home.path(folder)).unwrap();
    symlink(home.command(&[]).get_program(), &link).unwrap();
    link
}

/// Installs from `folder`, in a shell whose Claude Code logs lie there too.
fn install_from(home: &mut Home, folder: &str) -> PathBuf {
    let binary = link_binary(home, folder);
    home.env.insert("CLAUDE_CONFIG_DIR", home.path(folder).to_str().unwrap().into());
    let output = home.program(&binary).args(["warm", "--install-service"]).finish();
    assert!(output.status.success(), "{output:?}");
    binary
}

/// Runs a unit's command with no more than a manager adds, and has a session under `folder` grow heavy.
fn assert_it_nudges(home: &Home, folder: &str, words: &[String], environment: Vec<(String, String)>) {
    let desktop = Desktop::start(home);
    let mut command = Command::new(&words[0]);
    let from_manager = ["HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"].map(|name| (name, &home.env[name]));
    command.args(&words[1..]).env_clear().envs(from_manager).envs(environment).current_dir("/");
    let _daemon = home.await_daemon(home.spawn(&mut command));
    let mut log = Claude::new(home, "/home/dev/shop");
    log.path = home.path(folder).join(format!("projects/shop/{}.jsonl", log.id));
    log.turn(140_000);
    assert!(desktop.expect(1)[0].body.contains("Now mixed"));
}

#[cfg(target_os = "linux")]
#[test]
fn systemd_accepts_the_unit_from_any_path_and_its_command_nudges() {
    for folder in AWKWARD {
        let mut home = home_with(&["systemctl"]);
        install_from(&mut home, folder);
        let mut verify = home.program(real("systemd-analyze"));
        let verdict = verify.args(["--user", "verify", "--recursive-errors=no"]).arg(home.path(UNIT)).finish();
        assert!(verdict.status.success(), "{verdict:?}");

        let unit = fs::read_to_string(home.path(UNIT)).unwrap().replace("%%", "%");
        let values = |key| unit.lines().filter_map(move |line| line.strip_prefix(key));
        let words = shlex::split(&values("ExecStart=").next().unwrap().replace("$$", "$")).unwrap();
        let assignments = values("Environment=").flat_map(|value| shlex::split(value).unwrap());
        let environment =
            assignments.map(|it| it.split_once('=').map(|(name, value)| (name.into(), value.into())).unwrap());
        assert_it_nudges(&home, folder, &words, environment.collect());
    }
}

#[test]
fn the_plist_parses_back_and_its_command_nudges() {
    for folder in AWKWARD {
        let mut home = home_with(&["launchctl"]);
        let binary = install_from(&mut home, folder);
        let job = plist::Value::from_file(home.path(PLIST)).unwrap().into_dictionary().unwrap();
        let text = |value: &plist::Value| value.as_string().unwrap().to_owned();
        let words: Vec<_> = job["ProgramArguments"].as_array().unwrap().iter().map(text).collect();
        assert_eq!(words, [binary.to_str().unwrap(), "warm", "--watch", "--nudge"]);
        let variables = job["EnvironmentVariables"].as_dictionary().unwrap().iter();
        assert_it_nudges(&home, folder, &words, variables.map(|(name, value)| (name.clone(), text(value))).collect());
    }
}

#[test]
fn systemd_is_asked_only_what_is_needed() {
    let home = home_with(&["systemctl"]);
    home.configure(super::BROKEN_CONFIG);
    let unit = home.text(&["service", "install", "--dry-run"]);
    assert!(!home.path(UNIT).exists());
    assert!(home.error(&["service", "restart"], 1).contains("not installed"));

    let said = home.text(&["service", "install"]);
    assert!(said.contains(&format!("systemctl {ENABLE}\n")) && said.contains("loginctl enable-linger"), "{said}");
    assert_eq!(fs::read_to_string(home.path(UNIT)).unwrap(), unit);
    assert!(take_calls(&home).is_empty());

    assert!(home.text(&["warm", "--install-service", "--now"]).contains("is up to date"));
    assert_eq!(take_calls(&home), [RELOAD, ENABLE]);
    assert_eq!(home.json(&["service", "status"])["running"], true);

    home.text(&["service", "install", "--now", "--no-nudge"]);
    assert!(fs::read_to_string(home.path(UNIT)).unwrap().contains(" warm --watch\n"));
    assert_eq!(take_calls(&home).last().unwrap(), "--user restart agentgem-warm.service");

    home.text(&["warm", "--uninstall-service"]);
    assert!(home.text(&["service", "uninstall"]).contains("not installed"));
    assert_eq!(take_calls(&home), ["--user disable --now agentgem-warm.service", RELOAD]);
    assert!(!home.path(UNIT).exists());
}

#[test]
fn the_service_takes_over_from_a_daemon_that_was_started_by_hand() {
    let home = home_with(&["systemctl"]);
    let _daemon = home.daemon(&[]);
    assert!(home.text(&["service", "install", "--now"]).contains("started by hand"));
    assert_eq!(home.json(&["status"])["daemon"]["running"], false);
    assert_eq!(take_calls(&home).last().unwrap(), "--user restart agentgem-warm.service");
}

#[test]
fn launchd_loads_the_job_once_and_again_at_a_restart() {
    let home = home_with(&["launchctl"]);
    home.write("disabled", "yes");
    let said = home.text(&["service", "install"]);
    assert!(said.contains("launchctl bootstrap gui/") && said.contains("System Settings > Notifications"), "{said}");
    for action in [&["install", "--now"][..], &["install", "--now"], &["restart"], &["uninstall"], &["uninstall"]] {
        home.text(&[&["service"], action].concat());
    }
    let calls = take_calls(&home);
    let verbs: Vec<_> = calls.iter().map(|call| call.split(' ').next().unwrap()).collect();
    assert_eq!(verbs, ["enable", "bootstrap", "bootout", "enable", "bootstrap", "bootout"]);
    assert!(!home.path(PLIST).exists());
}

#[test]
fn a_unit_that_the_first_release_put_where_systemd_does_not_look_is_moved() {
    let mut home = home_with(&["systemctl"]);
    home.env.insert("XDG_CONFIG_HOME", home.path("elsewhere").to_str().unwrap().into());
    let misplaced = home.write("elsewhere/systemd/user/agentgem-warm.service", "[Unit]");
    home.write("refusing", "yes");
    home.text(&["service", "install"]);
    assert!(!home.path(UNIT).exists() && misplaced.exists(), "only systemd can say that it is misplaced");
    home.write("refusing", "");
    home.text(&["service", "install"]);
    assert!(home.path(UNIT).exists() && !misplaced.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_indexer_gives_way_and_the_threads_that_answer_do_not() {
    let home = home_with(&["systemctl"]);
    assert!(!home.text(&["service", "install", "--dry-run"]).contains("Nice="));
    assert!(!home_with(&["launchctl"]).text(&["service", "install", "--dry-run"]).contains("Background"));
    let daemon = home.daemon(&["--nudge"]);
    let own = rustix::process::getpriority_process(None).unwrap();
    let threads = fs::read_dir(format!("/proc/{}/task", daemon.0.id())).unwrap().map(|thread| thread.unwrap().path());
    let is_lowered = |thread: &PathBuf| {
        let id = rustix::process::Pid::from_raw(thread.file_name().unwrap().to_str().unwrap().parse().unwrap());
        rustix::process::getpriority_process(id).is_ok_and(|priority| priority > own)
    };
    let lowered: Vec<_> =
        threads.filter(is_lowered).filter_map(|thread| fs::read_to_string(thread.join("comm")).ok()).collect();
    assert!(
        !lowered.is_empty()
            && lowered
                .iter()
                .all(|name| name.starts_with("index") || ["briefs\n", "archive\n"].contains(&name.as_str())),
        "{lowered:?}"
    );
}

#[test]
fn a_manager_that_refuses_is_quoted_and_a_running_service_keeps_its_unit() {
    let home = home_with(&["systemctl"]);
    home.write("refusing", "yes");
    assert!(home.error(&["service", "install", "--now"], 1).contains("Failed to connect to bus"));
    home.write("running", "yes");
    assert!(home.error(&["service", "uninstall"], 1).contains("still running"));
    home.write("running", "");
    home.text(&["service", "uninstall"]);
    assert!(!home.path(UNIT).exists());
}

#[test]
fn the_unit_follows_the_shell_and_the_version_of_systemd() {
    let mut home = home_with(&["systemctl"]);
    let link = link_binary(&home, "bin");
    let variables =
        [("CODEX_HOME", "codex"), ("XDG_CACHE_HOME", "/cache"), ("API_KEY", "x"), ("SYSTEMD_VERSION", "254")];
    home.env.extend(variables.map(|(name, value)| (name, value.to_owned())));
    let unit = home.text(&["service", "install", "--dry-run"]);
    let codex = Path::canonicalize(home.root()).unwrap().join("codex");
    let expected = [
        format!("ExecStart=\"{}\" warm", link.display()),
        format!("CODEX_HOME={}", codex.display()),
        "XDG_CACHE_HOME=/cache".into(),
        "RestartSteps=".into(),
    ];
    assert!(expected.iter().all(|part| unit.contains(part)) && !unit.contains("API_KEY"), "{unit}");

    home.env.insert("CODEX_HOME", "two\nlines".into());
    assert!(home.error(&["service", "install"], 1).contains("CODEX_HOME has a control character"));
}

#[test]
fn other_systems_and_stray_flags_are_refused() {
    let home = home_with(&[]);
    assert!(home.error(&["service", "install"], 1).contains("needs systemd or launchd"));
    home.error(&["warm", "--now"], 2);
    home.error(&["warm", "--uninstall-service", "--dry-run"], 2);
    home.error(&["warm", "--watch", "--install-service"], 2);
}
