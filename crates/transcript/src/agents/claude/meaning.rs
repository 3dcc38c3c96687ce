//! The results that Claude Code words itself, and what they tell.

use crate::json::Json;
use crate::{Meaning, ToolResult};

const REFUSAL: &str = "The user doesn't want to proceed with this tool use.";
const USERS_WORDS: &str = "the user said:";
const PLAN_FILE: &str = "Your plan has been saved to: ";

/// `head` is the start of the result's text, and `structured` the record's `toolUseResult`.
pub(super) fn of(result: &ToolResult<'_>, head: &str, structured: Json<'_>) -> Option<Meaning> {
    let begins = |opening: &str| head.starts_with(opening);
    let field = |name: &str| structured.get(name).owned();
    if result.failed {
        // A failed command's text begins with its exit code, so it cannot pass for this.
        let text = begins(REFUSAL).then(|| result.text.decode())?;
        Some(Meaning::UserSaid(text.split_once(USERS_WORDS)?.1.trim().to_owned()))
    } else if begins("Async agent launched") {
        field("agentId").map(Meaning::Started)
    } else if begins("Command running in background") || begins("Command was manually backgrounded") {
        field("backgroundTaskId").map(Meaning::Started)
    } else if begins("User has approved") {
        let text = result.text.decode();
        let named = text.lines().take(5).find_map(|line| line.strip_prefix(PLAN_FILE)).map(str::to_owned);
        let plan = Some(structured.get("plan").prose().into_owned()).filter(|plan| !plan.is_empty())?;
        Some(Meaning::PlanApproved { plan, file: field("filePath").or(named) })
    } else if begins("Your questions have been answered") || begins("User has answered") {
        let answers = structured.get("answers").entries().into_iter();
        let lines: Vec<String> = answers.map(|(question, answer)| format!("[{question}] {}", answer.prose())).collect();
        (!lines.is_empty()).then(|| Meaning::UserSaid(lines.join("\n")))
    } else {
        head.strip_prefix("Task #")?.split_once(" created")?.0.parse().ok().map(Meaning::TodoAdded)
    }
}
