"""Fresh starts, in the clients that say which session was left."""

from agents.client import Client

from scenarios import work

# Full enough for a nudge, and not for a compaction.
HEAVY_SHARE = 0.92


def work_until_nudged(client: Client) -> None:
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, work.small_step(client), last_tokens=int(client.full_tokens * HEAVY_SHARE))


def fresh(client: Client) -> None:
    """A fresh start after a nudge has the rule. The next one, which no nudge asked for, is blank."""
    work_until_nudged(client)
    client.start_afresh()
    work.expect_one_brief(*client.ask(work.NEXT_PROMPT, work.small_step(client)))
    work.expect_notice(client)
    client.start_afresh()
    work.expect_blank(*client.ask("Write the release notes."))
    client.exit()
    work.expect_turns(client, 5)


def fresh_twice(client: Client) -> None:
    """A second fresh start in a row is blank."""
    work_until_nudged(client)
    client.start_afresh()
    client.terminal.wait_for(work.NOTICE.pattern)
    client.start_afresh()
    work.expect_blank(*client.ask("Write the release notes."))
    client.exit()
