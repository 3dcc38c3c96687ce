//! The daemon's socket, as another frontend uses it.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;

use serde_json::Value;

use super::SHOP;
use crate::support::{Claude, Home};

fn request(home: &Home, route: &str) -> BufReader<UnixStream> {
    let mut stream = UnixStream::connect(home.json(&["status"])["daemon"]["socket"].as_str().unwrap()).unwrap();
    write!(stream, "GET {route} HTTP/1.0\r\n\r\n").unwrap();
    BufReader::new(stream)
}

fn get(home: &Home, route: &str) -> (u16, Value) {
    let mut response = String::new();
    request(home, route).read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
}

#[test]
fn routes_answer_as_their_commands_do() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(140_000);
    let _daemon = home.daemon(&[]);
    for command in ["sessions", "hygiene", "usage", "scorecard", "insights", "savings"] {
        assert_eq!(get(&home, &format!("/v1/{command}")), (200, home.json(&[command])), "{command}");
    }
    assert_eq!(get(&home, "/v1/search?q=carry+on"), (200, home.json(&["search", "carry", "on"])));
    assert_eq!(get(&home, &format!("/v1/sessions/claude/{}", log.id)), (200, home.json(&["report"])));
    let refusals =
        ["/v1/sessions/claude/..%2Fetc", "/v1/nothing", "/v1/usage?by=moon"].map(|route| get(&home, route).0);
    assert_eq!(refusals, [404, 404, 400]);
}

#[test]
fn events_tell_of_each_changed_session_and_nudge() {
    let home = Home::new();
    home.configure("[nudge]\ndesktop = false\ncommand = 'true'");
    let _daemon = home.daemon(&["--nudge"]);
    let mut lines = request(&home, "/v1/events").lines().map(Result::unwrap);
    lines.find(|line| line.starts_with(':')).unwrap();
    let log = Claude::new(&home, SHOP);
    log.turn(140_000);
    for (event, key) in [("event: session", "id"), ("event: nudge", "session")] {
        lines.find(|line| line == event).unwrap();
        let data: Value = serde_json::from_str(lines.next().unwrap().strip_prefix("data: ").unwrap()).unwrap();
        assert_eq!(data[key], log.id);
    }
}
