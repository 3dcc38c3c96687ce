//! The remote selector, against a mock on loopback.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};

use serde_json::{Map, Value, json};

use super::{id_in, numbers, run_script};
use crate::support::Home;

const SCRIPT: &str = "seq 8000; echo 'error: API_TOKEN=hunter2 was refused'; seq 8000";

/// The status and answers for a request's questions; `None` never replies.
type Reply = fn(Map<String, Value>) -> Option<(u16, Map<String, Value>)>;

/// Also gives the body of each request.
fn home_with_mock(selector: &str, seconds: f64, reply: Reply) -> (Home, Receiver<String>) {
    let (listener, (sender, bodies)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let (mut home, address) = (Home::new(), listener.local_addr().unwrap());
    home.configure(format!("[guard]\nselector = '{selector}'\njev_url = 'http://{address}/'\njev_seconds = {seconds}"));
    home.env.insert("OPENROUTER_API_KEY", "dummy".into());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let sender = sender.clone();
            std::thread::spawn(move || serve(stream.unwrap(), &sender, reply));
        }
    });
    (home, bodies)
}

fn serve(stream: TcpStream, bodies: &Sender<String>, reply: Reply) {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> = (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    assert!(head.contains(&"authorization: Bearer dummy".to_owned()));
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    let body = std::io::read_to_string((&mut stream).take(length)).unwrap();
    let questions = serde_json::from_str::<Value>(&body).unwrap()["questions"].as_object().unwrap().clone();
    let _ = bodies.send(body);
    let Some((status, answers)) = reply(questions) else { return drop(std::io::read_to_string(stream)) };
    let body = json!({ "answers": answers }).to_string();
    let _ = write!(stream.get_mut(), "HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n{body}", body.len());
}

/// The second of those in the request, that is.
fn second_chunk_matters(questions: Map<String, Value>) -> Map<String, Value> {
    let answer = |question: Value| match question["type"].as_str() {
        Some("noul") => json!({ "type": "noul", "noul": 0.1 }),
        _ => json!({ "type": "choice", "choice": question["criteria"].as_object().unwrap().keys().nth(1) }),
    };
    questions.into_iter().map(|(name, question)| (name, answer(question))).collect()
}

fn whole() -> String {
    format!("{0}error: API_TOKEN=hunter2 was refused\n{0}", numbers(8000))
}

#[test]
fn what_is_sent_is_what_the_preview_shows_and_the_answer_decides() {
    let (home, bodies) = home_with_mock("jev", 60.0, |questions| Some((200, second_chunk_matters(questions))));
    let preview = home.text(&["run", "--preview", "sh", "-c", SCRIPT]);
    assert!(bodies.try_recv().is_err() && !preview.contains("hunter2") && preview.contains("API_TOKEN=[masked]"));

    let short = String::from_utf8(run_script(&home, SCRIPT).stdout).unwrap();
    assert_eq!(BTreeSet::from_iter(bodies.try_iter()), preview.lines().map(str::to_owned).collect());
    let mut sent = String::new();
    for body in preview.lines() {
        let request: Value = serde_json::from_str(body).unwrap();
        let chunks: Vec<_> = request["state"]["output"].as_object().unwrap().values().flat_map(Value::as_str).collect();
        assert!(body.len() <= 32_000 && short.contains(chunks[1]));
        sent += &chunks.concat();
    }
    assert!(sent == whole().replace("hunter2", "[masked]"));
    assert!(short.starts_with("[…1-") && short.contains("hunter2"));
    assert_eq!(home.text(&["recall", &id_in(short)]), whole());
}

#[test]
fn an_error_a_missing_answer_or_silence_keeps_the_text_whole() {
    let failing: Reply = |questions| Some((500, second_chunk_matters(questions)));
    let forgetful: Reply = |mut questions| {
        questions.remove("chunk_50");
        Some((200, second_chunk_matters(questions)))
    };
    for (seconds, reply) in [(60.0, failing), (60.0, forgetful), (0.5, |_| None)] {
        let (home, bodies) = home_with_mock("jev", seconds, reply);
        let output = run_script(&home, SCRIPT);
        assert!(output.stdout == whole().as_bytes() && output.stderr.is_empty());
        assert!(seconds < 1.0 || bodies.try_recv().is_ok());
    }
}

#[test]
fn nothing_is_sent_unless_the_user_chose_it() {
    let (home, bodies) = home_with_mock("local", 60.0, |_| None);
    id_in(run_script(&home, SCRIPT).stdout);
    assert!(bodies.try_recv().is_err());
}
