"""What only Pi does."""

from agents.client import Client
from scenarios import work
from scenarios.fresh_start import work_until_nudged
from script import Reply

CHILD_EXTENSION = """
export default (pi) => pi.registerCommand("child", {
  handler: (_, ctx) => ctx.newSession({ parentSession: ctx.sessionManager.getSessionFile() }),
});
"""


def end_of_run(client: Client) -> None:
    """A compaction after the last answer starts no turn. The next prompt has the brief, also after resuming."""
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4), last_tokens=client.full_tokens)
    client.wait_for_compaction()
    work.expect_notice(client)
    work.expect_one_brief(*client.ask(work.NEXT_PROMPT, *work.large_steps(client, 4), last_tokens=client.full_tokens))
    client.wait_for_compaction()
    client.exit()
    client.start(*client.resume_arguments)
    work.expect_one_brief(*work.after_summaries(client.ask("And at the printer."), 1))
    client.exit()
    work.expect_turns(client, 11)


def overflow(client: Client) -> None:
    """The request that is tried again after an overflow has the brief."""
    client.set_up()
    client.start()
    turns = client.ask(work.FIRST_PROMPT, *work.large_steps(client, 4), Reply("", is_overflow=True))
    client.exit()
    work.expect_one_brief(*work.after_summaries(turns, 1))
    work.expect_turns(client, 6)


def new_with_parent(client: Client) -> None:
    """A session that another extension starts as a child of this one gets no brief, even after a nudge."""
    client.sandbox.write(".pi/agent/extensions/child.ts", CHILD_EXTENSION)
    work_until_nudged(client)
    client.terminal.enter("/child")
    work.expect_blank(*client.ask("Count the files."))
    client.exit()


def printed(client: Client) -> None:
    """`pi --print` prints the answer only if it is the last message, so no brief may follow it."""
    client.set_up()
    client.model.script.extend([*work.filling_steps(client), Reply("The answer.")])
    assert client.sandbox.run(*client.command, "--print", work.FIRST_PROMPT) == "The answer.\n", (
        "the answer was not printed"
    )
    work.expect_one_brief(*work.after_summaries(client.model.turns, 1))
    client.model.script.extend([*work.large_steps(client, 4), Reply("Another answer.", tokens=client.full_tokens)])
    assert client.sandbox.run(*client.command, "--print", work.FIRST_PROMPT) == "Another answer.\n", (
        "the answer was not printed"
    )
    assert client.model.has_just_summarised, "the client did not compact after its answer"


def no_file(client: Client) -> None:
    """A session with no file, such as a subagent's, goes on with no brief: not even that of another in its folder."""
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.filling_steps(client))
    client.exit()
    client.start("--no-session")
    turns = client.ask("Count the files.", *work.filling_steps(client))
    work.after_summaries(turns, 1)
    client.start_afresh()
    work.expect_blank(*turns, *client.ask("Count them again."))
    client.exit()


def guard(client: Client) -> None:
    """The `agentgem_recall` tool comes only with the guard, and the brief comes either way."""
    # Long replies, since the guard would shorten long output and so put the compaction off.
    steps = [Reply("Thinking it over. " * 1500, client.shell("ls"))] * 4
    for flags in ([], ["--guard"]):
        client.set_up(*flags)
        client.start()
        turns = client.ask(work.FIRST_PROMPT, *steps, work.small_step(client, client.full_tokens))
        client.exit()
        tools = [tool["name"] for tool in turns[0].body["tools"]]
        assert ("agentgem_recall" in tools) == bool(flags), f"after setup with {flags} the tools are {tools}"
        work.expect_one_brief(*work.after_summaries(turns, 1))
