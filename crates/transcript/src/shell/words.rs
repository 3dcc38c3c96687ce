//! Splits a shell script into simple commands. Word splitters such as shlex know no operators or here-documents.

use std::iter::Peekable;
use std::str::Chars;

use crate::paths;

/// Words that run the command after them.
const WRAPPERS: [&str; 12] = ["sudo", "env", "time", "command", "exec", "nice", "do", "then", "else", "if", "{", "!"];

/// Words, spaces and operators. A quoted text or a here-document of any length counts once.
const MAX_TOKENS: usize = 10_000;

#[derive(Debug, Default)]
pub(super) struct Command {
    words: Vec<String>,
    /// The files that its standard output is sent to.
    pub(super) writes: Vec<String>,
    pub(super) here_document: String,
    /// Whether its output goes to the next command.
    pub(super) piped: bool,
}

impl Command {
    /// The program's bare name and its arguments, past assignments and wrappers.
    pub(super) fn program(&self) -> (&str, &[String]) {
        let start = self.words.iter().position(|word| !word.contains('=') && !WRAPPERS.contains(&word.as_str()));
        start.map_or(("", &[]), |start| (paths::name(&self.words[start]), &self.words[start + 1..]))
    }

    fn program_and_arguments(&self) -> Vec<String> {
        let (program, arguments) = self.program();
        [program.to_owned()].into_iter().chain(arguments.iter().cloned()).collect()
    }
}

/// Each command of `script` as its program followed by its arguments.
pub fn simple_commands(script: &str) -> Vec<Vec<String>> {
    parse(script).iter().map(Command::program_and_arguments).collect()
}

/// The pipelines of `script` whose output goes to no file, each with its [`simple_commands`].
pub fn printing_pipelines(script: &str) -> Vec<Vec<Vec<String>>> {
    let commands = parse(script);
    let pipelines = commands.split_inclusive(|command| !command.piped);
    let printing = pipelines.filter(|stages| stages.iter().all(|stage| stage.writes.is_empty()));
    printing.map(|stages| stages.iter().map(Command::program_and_arguments).collect()).collect()
}

pub(super) fn parse(script: &str) -> Vec<Command> {
    let mut input = script.chars().peekable();
    let (mut commands, mut current) = (Vec::new(), Command::default());
    let mut awaited: Vec<(usize, String)> = Vec::new();
    for _ in 0..MAX_TOKENS {
        let Some(&character) = input.peek() else { break };
        match character {
            ' ' | '\t' | '\r' => while input.next_if(|next| matches!(next, ' ' | '\t' | '\r')).is_some() {},
            '#' => while input.next_if(|&next| next != '\n').is_some() {},
            '>' => redirect(&mut input, &mut current, true),
            '<' => {
                let arrows = std::iter::from_fn(|| input.next_if_eq(&'<')).count();
                input.next_if_eq(&'-');
                let target = word(&mut input);
                if arrows == 2 {
                    awaited.push((commands.len(), target));
                }
            }
            '\n' | ';' | '&' | '|' | '(' | ')' => {
                input.next();
                if character == '&' && input.peek() == Some(&'>') {
                    continue;
                }
                current.piped = character == '|' && input.next_if_eq(&'|').is_none();
                if !current.words.is_empty() || !current.writes.is_empty() {
                    commands.push(std::mem::take(&mut current));
                }
                if character == '\n' {
                    for (owner, delimiter) in awaited.drain(..) {
                        let document = here_document(&mut input, &delimiter);
                        if let Some(command) = commands.get_mut(owner) {
                            command.here_document = document;
                        }
                    }
                }
            }
            _ => match word(&mut input) {
                descriptor if matches!(&*descriptor, "1" | "2") && input.peek() == Some(&'>') => {
                    redirect(&mut input, &mut current, descriptor == "1");
                }
                word => current.words.push(word),
            },
        }
    }
    commands.extend((!current.words.is_empty()).then_some(current));
    commands
}

fn redirect(input: &mut Peekable<Chars>, command: &mut Command, is_output: bool) {
    while input.next_if(|next| matches!(next, '>' | '|')).is_some() {}
    let to_descriptor = input.next_if_eq(&'&').is_some();
    let target = word(input);
    if is_output && !to_descriptor {
        command.writes.push(target);
    }
}

fn word(input: &mut Peekable<Chars>) -> String {
    while input.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
    let mut word = String::new();
    while let Some(character) = input.next_if(|next| !" \t\r\n;&|()<>".contains(*next)) {
        match character {
            '\\' => word.extend(input.next().filter(|&escaped| escaped != '\n')),
            '\'' => word.extend(input.by_ref().take_while(|&next| next != '\'')),
            '"' => {
                while let Some(next) = input.next().filter(|&next| next != '"') {
                    let escaped = input.next_if(|after| next == '\\' && matches!(after, '"' | '\\'));
                    word.push(escaped.unwrap_or(next));
                }
            }
            _ => word.push(character),
        }
    }
    word
}

fn here_document(input: &mut Peekable<Chars>, delimiter: &str) -> String {
    let mut document = String::new();
    while input.peek().is_some() {
        let line: String = input.by_ref().take_while(|&next| next != '\n').collect();
        if line.trim() == delimiter {
            break;
        }
        document.extend([&line, "\n"]);
    }
    document
}
