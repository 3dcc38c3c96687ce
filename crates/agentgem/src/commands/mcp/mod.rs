//! `mcp`: tools for an agent, over standard input and output.

mod handoff;
mod list;
mod reach;

use anyhow::Result;
use clap::Args;
use query::{ContentsQuery, Filter, Hits, Question, ReportQuery, SearchQuery, Subject};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::Deserialize;

use self::reach::{Origin, Reach};
use crate::app::App;
use crate::view;
use crate::view::gauge::Bars;

const USUAL_HITS: usize = 10;
const MAX_HITS: usize = 50;
/// All that Codex shows its model of a server until it looks for a tool.
const INSTRUCTIONS: &str = "Tells how heavy this session's context is, and gives briefs of this project's sessions \
                            and searches them, for taking up earlier work.";

#[derive(Args)]
pub(crate) struct Arguments {
    /// Let the agent see the sessions of every project, not only of the current one
    #[arg(long)]
    all_projects: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let server = Server { reach: Reach::of_this_process(arguments.all_projects)? };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        // A host that leaves before it has said anything is no failure of ours.
        if let Ok(running) = server.serve(rmcp::transport::stdio()).await {
            running.waiting().await?;
        }
        Ok(())
    })
}

#[derive(Clone)]
struct Server {
    reach: Reach,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct SessionChoice {
    /// The id of another session of this project, as `sessions` lists it. Leave it out for the current one.
    session: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct Search {
    /// Words that must all occur in one message. Double quotes make a phrase, and `authenticat*` is a prefix.
    query: String,
    /// The id of the only session to search, as `sessions` lists it. Leave it out for all of this project.
    session: Option<String>,
    /// How many hits to return; 10 unless given.
    limit: Option<usize>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct Recall {
    /// The id in the note at the end of a shortened output.
    id: String,
    /// Only these lines, such as 120-180.
    lines: Option<String>,
    /// Only these bytes, such as 1001-9000.
    bytes: Option<String>,
    /// Only the lines that match this regular expression; of a long line, what is near each match.
    grep: Option<String>,
}

/// An `Err` reaches the model as a failed tool call.
type Answer = Result<String, String>;

/// Runs `work` off the protocol's thread, with settings and caches as they are now.
async fn answer(work: impl FnOnce(&mut App) -> Result<String> + Send + 'static) -> Answer {
    let text = tokio::task::spawn_blocking(|| work(&mut App::new(false)?)).await.map_err(|error| error.to_string())?;
    text.map(|text| anstream::adapter::strip_str(&text).to_string()).map_err(|error| format!("{error:#}"))
}

impl Server {
    async fn about_session<Q: Question>(
        &self,
        choice: SessionChoice,
        request: &RequestContext<RoleServer>,
        question: fn(Subject) -> Q,
        draw: fn(Q::Answer) -> String,
    ) -> Answer {
        let (reach, origin) = (self.reach.clone(), Origin::of(request));
        answer(move |app| {
            let log = reach.session(app, choice.session, &origin)?.log(&app.settings().folders);
            app.client.ask(&question(log.into())).map(draw)
        })
        .await
    }
}

#[tool_router]
impl Server {
    /// How heavy this session's context is: verdict, size against its limit, turns left, and what to do about it.
    #[tool(annotations(read_only_hint = true))]
    async fn hygiene(
        &self,
        Parameters(choice): Parameters<SessionChoice>,
        request: RequestContext<RoleServer>,
    ) -> Answer {
        self.about_session(choice, &request, ReportQuery, |report| view::report::for_model(&report)).await
    }

    /// What fills this session's context window, by category and largest item, and what was kept out of it.
    #[tool(annotations(read_only_hint = true))]
    async fn context(
        &self,
        Parameters(choice): Parameters<SessionChoice>,
        request: RequestContext<RoleServer>,
    ) -> Answer {
        self.about_session(choice, &request, ContentsQuery, |contents| view::context::draw(&contents, Bars::Omitted))
            .await
    }

    /// The brief for taking up a session's work, word for word from its log: the user's requests and rules, the task,
    /// where it stands, and the names in play. A session that has just begun gets that of the session that it follows,
    /// or the candidates if that is not certain. One that has work of its own gets its own.
    #[tool(annotations(read_only_hint = true))]
    async fn handoff(
        &self,
        Parameters(choice): Parameters<SessionChoice>,
        request: RequestContext<RoleServer>,
    ) -> Answer {
        let (reach, origin) = (self.reach.clone(), Origin::of(&request));
        answer(move |app| handoff::answer(app, &reach, choice.session, &origin)).await
    }

    /// This project's latest sessions, each with its id, agent, last activity and title. The other tools take the ids.
    #[tool(annotations(read_only_hint = true))]
    async fn sessions(&self, request: RequestContext<RoleServer>) -> Answer {
        let (reach, origin) = (self.reach.clone(), Origin::of(&request));
        answer(move |app| {
            let own = reach.caller(app, &origin)?;
            let sessions = app.sessions(reach.filter())?;
            Ok(if sessions.is_empty() { "No session found.".to_owned() } else { list::draw(&sessions, own.as_ref()) })
        })
        .await
    }

    /// The original of a shortened tool output, word for word: all of it, a range of lines or bytes, or the lines that match.
    #[tool(annotations(read_only_hint = true))]
    async fn recall(&self, Parameters(Recall { id, lines, bytes, grep }): Parameters<Recall>) -> Answer {
        let work = move || super::recall::for_tool(&id, lines.as_deref(), bytes.as_deref(), grep.as_deref());
        tokio::task::spawn_blocking(work)
            .await
            .map_err(|error| error.to_string())?
            .map_err(|error| format!("{error:#}"))
    }

    /// Full-text search over the prompts, replies, commands and tool output of this project's sessions.
    #[tool(annotations(read_only_hint = true))]
    async fn search(
        &self,
        Parameters(Search { query, session, limit }): Parameters<Search>,
        request: RequestContext<RoleServer>,
    ) -> Answer {
        let filter = Filter { limit: Some(limit.unwrap_or(USUAL_HITS).clamp(1, MAX_HITS)), ..self.reach.filter() };
        let (reach, origin) = (self.reach.clone(), Origin::of(&request));
        answer(move |app| {
            let session = session.map(|id| reach.session(app, Some(id), &origin)).transpose()?.map(|found| found.id);
            let Hits { hits } = app.client.ask(&SearchQuery { words: query.clone(), session, filter })?;
            Ok(if hits.is_empty() { "Nothing found.".to_owned() } else { view::search::draw(&hits, &query) })
        })
        .await
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        config.with_server_info(Implementation::new("agentgem", settings::VERSION)).with_instructions(INSTRUCTIONS)
    }
}
