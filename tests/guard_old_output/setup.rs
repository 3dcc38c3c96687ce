use std::fs;

use crate::support::Home;

const EXTENSION: &str = ".pi/agent/extensions/agentgem.ts";

#[test]
fn the_extension_is_installed_only_on_request_and_removed_again() {
    let home = Home::new();
    let path = home.path(EXTENSION);
    home.text(&["setup", "pi", "--no-carry"]);
    assert!(home.text(&["setup", "pi", "--guard", "--dry-run"]).contains("registerTool"));
    assert!(!path.exists());
    home.text(&["setup", "pi", "--guard"]);
    let program = format!("const PROGRAM = {:?};", env!("CARGO_BIN_EXE_agentgem"));
    assert!(fs::read_to_string(&path).unwrap().contains(&program));
    assert!(home.text(&["setup", "pi", "--guard"]).contains("set up already"));
    home.text(&["setup", "pi", "--remove", "--dry-run"]);
    assert!(path.exists());
    home.text(&["setup", "pi", "--remove"]);
    assert!(!path.exists());
}

#[test]
fn uninstall_finds_an_extension_set_up_in_another_folder() {
    let mut home = Home::new();
    home.env.insert("PI_CODING_AGENT_DIR", home.path("other").to_str().unwrap().to_owned());
    home.text(&["setup", "pi", "--guard"]);
    let path = home.path("other/extensions/agentgem.ts");
    assert!(path.exists());
    home.env.remove("PI_CODING_AGENT_DIR");
    home.env.insert("PATH", String::new());
    home.text(&["uninstall"]);
    assert!(!path.exists());
}

#[test]
fn a_file_of_that_name_that_is_not_ours_stays() {
    let home = Home::new();
    let path = home.write(EXTENSION, "// mine");
    assert!(home.error(&["setup", "pi", "--guard"], 1).contains("is not ours"));
    home.text(&["setup", "pi", "--remove"]);
    assert_eq!(fs::read_to_string(path).unwrap(), "// mine");
}
