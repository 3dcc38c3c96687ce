"""Fresh starts, in the clients that say which session was left."""

from agents.client import Client
from scenarios import work
from terminal import Terminal

# Full enough for a nudge, and not for a compaction.
HEAVY_SHARE = 0.92


def work_until_nudged(client: Client) -> None:
    client.set_up()
    client.start()
    heavy = int(client.full_tokens * HEAVY_SHARE)
    client.ask(work.FIRST_PROMPT, *[work.small_step(client, heavy)] * 2, last_tokens=heavy)
    if client.shows_nudges:
        client.terminal.wait_for(rf"Run\s+{client.fresh_command}")


def fresh(client: Client) -> None:
    """A fresh start after a nudge has the rule. The next one, which no nudge asked for, is blank."""
    work_until_nudged(client)
    client.start_afresh()
    work.expect_one_brief(*client.ask(work.NEXT_PROMPT, work.small_step(client)))
    work.expect_notice(client)
    client.start_afresh()
    work.expect_blank(*client.ask("Write the release notes."))
    client.exit()
    work.expect_turns(client, 6)


def fresh_twice(client: Client) -> None:
    """A second fresh start in a row is blank."""
    work_until_nudged(client)
    client.start_afresh()
    client.terminal.wait_for(work.NOTICE.pattern)
    client.start_afresh()
    work.expect_blank(*client.ask("Write the release notes."))
    client.exit()


def after_handoff(client: Client) -> None:
    """With no nudge, asking for a handoff makes the next fresh start carry the work over."""
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, work.small_step(client))
    client.sandbox.run("agentgem", "handoff")
    client.start_afresh()
    work.expect_one_brief(*client.ask(work.NEXT_PROMPT))
    client.exit()


def two_clients(client: Client) -> None:
    """Of two clients in one folder, only the one that was nudged gets a brief, and that is its own."""
    work_until_nudged(client)
    nudged, client.terminal = client.terminal, Terminal(client.sandbox)
    client.start()
    client.ask("Redo the website.", work.small_step(client))
    client.start_afresh()
    work.expect_blank(*client.ask("Redo the logo."))
    client.terminal = nudged
    client.start_afresh()
    [turn] = client.ask(work.NEXT_PROMPT)
    work.expect_one_brief(turn)
    assert "Redo the" not in turn.text, "the model received the other client's prompt"
    client.exit()
