//! How one who has not chosen learns what is being lost.

use serde_json::{Value, json};

use super::{SHOP, session_of};
use crate::support::{Codex, Home};

fn remark(home: &Home, flags: &[&str]) -> String {
    home.error(&[&["usage"], flags].concat(), 0)
}

fn check(home: &Home) -> Value {
    let diagnosis: Value = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    diagnosis["checks"].as_array().unwrap().iter().find(|check| check["id"] == "archive").unwrap().clone()
}

#[test]
fn usage_says_it_once_and_only_for_a_range_that_reaches_past_the_agent_s_retention() {
    let home = Home::new();
    session_of(&home, SHOP, 0);
    home.write(".claude/settings.json", r#"{ "cleanupPeriodDays": 60 }"#);
    for flags in [&["--since", "60d"][..], &["--agent", "codex"], &["--json"]] {
        assert_eq!(remark(&home, flags), "", "{flags:?}");
    }
    let said = remark(&home, &["--since", "90d"]).replace('\n', " ");
    assert!(said.contains("after 60 days") && said.contains("agentgem archive on"), "{said}");
    assert_eq!(remark(&home, &[]), "");
}

#[test]
fn the_doctor_warns_until_the_user_has_chosen_and_only_of_an_agent_that_deletes() {
    let home = Home::new();
    Codex::new(&home, SHOP).begin(json!({})).turn(9_000);
    assert_eq!(check(&home)["status"], "ok");
    session_of(&home, SHOP, 0);
    assert!(check(&home)["status"] == "warn" && check(&home)["detail"].to_string().contains("after 30 days"));
    home.text(&["archive", "off"]);
    assert_eq!((&check(&home)["status"], remark(&home, &[])), (&json!("ok"), String::new()));
}
