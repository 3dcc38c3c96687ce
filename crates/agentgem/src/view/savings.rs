//! What shortened output has kept out of the context.

use analysis::savings::Savings;
use hygiene::counted;
use query::Saved;

use super::paragraph;
use super::style::{DIM, Paint, STRONG, WARN};
use super::table::{self, Cell, Column};
use super::words::exact;

fn figure(tokens: u64, is_estimate: bool) -> String {
    format!("{}{}", if is_estimate { "~" } else { "" }, exact(tokens))
}

pub(crate) fn draw(saved: &Saved, indent: usize) -> String {
    let Saved { savings, outputs_outside_agents, compaction_freed_tokens, skipped_ledger_rows, .. } = saved;
    let line = |text: &str| paragraph(&" ".repeat(indent), text);
    let mut text = if savings.count == 0 {
        line("No tool output was shortened.")
    } else {
        part(&saved.saved_by_agents, "your agents themselves", indent)
            + &part(&saved.saved_by_agentgem, "agentgem", indent)
    };
    if *outputs_outside_agents > 0 {
        let outputs = counted(*outputs_outside_agents, "output");
        text += &line(&format!("`run` shortened {outputs} outside an agent, where there is no context to spare."));
    }
    if *compaction_freed_tokens > 0 {
        text += &line(&format!("Apart from that, compaction freed {} tokens.", exact(*compaction_freed_tokens)));
    }
    if savings.estimated && savings.saved_tokens > 0 {
        text += &line(&"~ is an estimate from sizes in bytes. Tokens kept out are not money saved.".paint(DIM));
    }
    if *skipped_ledger_rows > 0 {
        text += &line(
            &format!("Skipped {} that could not be read.", counted(*skipped_ledger_rows, "ledger row")).paint(WARN),
        );
    }
    text
}

fn part(savings: &Savings, whom: &str, indent: usize) -> String {
    let line = |text: &str| paragraph(&" ".repeat(indent), text);
    if savings.saved_tokens == 0 {
        return line(&format!("Nothing saved by {whom}."));
    }
    let mut sources: Vec<_> = savings.by_source.iter().collect();
    sources.sort_by_key(|(_, source)| std::cmp::Reverse(source.saved_tokens));
    let rows = sources.into_iter().map(|(name, source)| {
        [
            Cell::plain(name),
            Cell::plain(figure(source.saved_tokens, source.estimated)),
            Cell::dim(counted(source.count, "output")),
        ]
    });
    line(&format!("{} tokens saved by {whom}:", figure(savings.saved_tokens, savings.estimated).paint(STRONG)))
        + &table::draw(indent + 2, [Column::text("", 40), Column::right(""), Column::left("")], rows)
        + &paragraph(&" ".repeat(indent + 2), &format!("Largest single save: {} tokens.", exact(savings.largest)))
}
