"""Compactions, as every client has them."""

from agents.client import Client
from scenarios import work
from script import Request


def compact_twice(client: Client) -> list[Request]:
    client.start()
    # The second comes so soon that the first brief is among the recent messages, which some clients keep.
    steps = [*work.filling_steps(client), work.small_step(client), *work.filling_steps(client, large=1)]
    turns = client.ask(work.FIRST_PROMPT, *steps, work.small_step(client))
    client.exit()
    work.expect_turns(client, len(steps) + 2)
    return turns


def automatic(client: Client) -> None:
    """After each of two compactions in mid-run, the very next request has the rule, in exactly one brief."""
    client.set_up()
    turns = compact_twice(client)
    first = turns.index(work.after_summaries(turns, 2)[0])
    work.expect_no_brief(*turns[:first])
    work.expect_one_brief(*turns[first:])
    work.expect_notice(client)


def control(client: Client) -> None:
    """Without `setup` the same run has no brief, and loses the rule."""
    turns = compact_twice(client)
    work.expect_no_brief(*turns)
    for turn in work.after_summaries(turns, 2):
        assert (work.RULE in turn.text) == client.keeps_prompts, "the client treats prompts otherwise than it did"


def manual(client: Client) -> None:
    """The rule outlives /compact. Resuming the session then brings no second brief."""
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4))
    client.compact()
    work.expect_one_brief(*work.after_summaries(client.ask(work.NEXT_PROMPT), 1))
    work.expect_notice(client)
    client.exit()
    client.start(*client.resume_arguments)
    work.expect_one_brief(*client.ask("And at the printer."))
    client.exit()


def resumed(client: Client) -> None:
    """The rule outlives each of two /compact commands, even if the user leaves straight after it."""
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4))
    for prompt in (work.NEXT_PROMPT, "And at the printer."):
        client.compact()
        client.exit()
        client.start(*client.resume_arguments)
        work.expect_one_brief(*work.after_summaries(client.ask(prompt, *work.large_steps(client, 4)), 1))
    client.exit()
