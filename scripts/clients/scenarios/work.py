"""The piece of work that every scenario plays, and what is expected of it."""

import re

from agents.client import Client
from script import BRIEF_START, Reply, Request

RULE = "Never touch the vendor folder."
FIRST_PROMPT = f"Make the parser faster. {RULE}"
NEXT_PROMPT = "Now look at the lexer."
NOTICE = re.compile("AgentGem carried (your work|session)")


def small_step(client: Client, tokens: int | None = None) -> Reply:
    return Reply("Looking around.", client.shell("ls"), tokens)


def large_steps(client: Client, count: int) -> list[Reply]:
    """About 7,000 tokens each. Pi and gptme keep the last 20,000, so it takes four to push the first prompt out."""
    first = len(client.model.turns) + len(client.model.script)
    return [
        Reply("Timing it.", client.shell(f"seq -f 'run {first + step}, sample %g: parsed in 12 ms with no errors' 580"))
        for step in range(count)
    ]


def filling_steps(client: Client, large: int = 4) -> list[Reply]:
    """Steps after which the client compacts in mid-run."""
    return [*large_steps(client, large), small_step(client, client.full_tokens)]


def after_summaries(turns: list[Request], count: int) -> list[Request]:
    found = [turn for turn in turns if turn.follows_summary]
    assert len(found) == count, f"the client compacted {len(found)} times, not {count}"
    return found


def expect_one_brief(*turns: Request) -> None:
    for turn in turns:
        count = turn.text.count(BRIEF_START)
        assert count == len(turn.briefs) == 1, f"the model received {count} briefs, {len(turn.briefs)} of them whole"
        assert RULE in turn.briefs[0], f"the rule is not in the brief:\n{turn.briefs[0]}"
        assert not NOTICE.search(turn.text), "the model received the line that is for the user"


def expect_no_brief(*turns: Request) -> None:
    assert not any(BRIEF_START in turn.text for turn in turns), "the model received a brief"


def expect_notice(client: Client) -> None:
    assert not client.shows_notice or any(map(NOTICE.search, client.terminal.seen)), (
        "the user was not told of the brief"
    )
    assert not any(BRIEF_START in line for line in client.terminal.seen), "the brief itself was on the screen"


def expect_turns(client: Client, count: int) -> None:
    assert len(client.model.turns) == count, f"the model took {len(client.model.turns)} turns, not {count}"


def expect_blank(*turns: Request) -> None:
    expect_no_brief(*turns)
    assert not any(RULE in turn.text for turn in turns), "the model received the rule"
