//! Gives an agent the short form of an oversized result, as it arrives.

use anyhow::Result;
use guard::Output;
use settings::Settings;
use store::outputs::OutputId;
use transcript::HookOutput;

use crate::OutputGuard;
use crate::caller::caller;
use crate::output_guard::Origin;

/// What to print for the `input` that an agent gives its hook.
pub fn answer(input: &str, settings: &Settings) -> Result<Option<String>> {
    let (_, hooks) = caller(input)?;
    let guard = OutputGuard::new(settings);
    Ok(hooks.replace_output(input, &mut |output| shorten(&guard, &output)))
}

fn shorten(guard: &OutputGuard, &HookOutput { session, source, call, text }: &HookOutput<'_>) -> Option<String> {
    let (excerpt, id) = (guard.keep(&Output { call, task: "", text })?, OutputId::random());
    let short = excerpt.render(text, &id.to_string());
    let origin = Origin { id, source, command: call, session, is_outside_agent: false };
    let saved = guard.outputs.save(id, text.as_bytes());
    let recorded = saved.and_then(|()| guard.record(short.len() as u64, text.len() as u64, &origin));
    recorded.inspect_err(|error| tracing::debug!("the output stays whole: {error}")).ok()?;
    guard.tidy();
    Some(short)
}
