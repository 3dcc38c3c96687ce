"""What only Gemini CLI does."""

from agents.client import Client
from scenarios import work


def automatic(client: Client) -> None:
    """No hook fires between a compaction in mid-run and the next request, so the rule is in the one after that."""
    client.set_up()
    client.start()
    steps = [*work.filling_steps(client), *(work.small_step(client) for _ in range(3))]
    turns = client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4)) + client.ask(work.NEXT_PROMPT, *steps)
    client.exit()
    first = turns.index(work.after_summaries(turns, 1)[0])
    work.expect_no_brief(*turns[: first + 1])
    assert work.RULE not in turns[first].text, "the client has kept the rule by itself"
    work.expect_one_brief(*turns[first + 1 :])
    work.expect_notice(client)
