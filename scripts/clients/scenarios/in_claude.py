"""What only Claude Code does."""

from agents.client import Client
from scenarios import work
from script import Call, Reply


def subagent(client: Client) -> None:
    """A subagent's hooks name its parent's session and log. Still it gets no brief of that, even when it compacts."""
    # In the background the two would take their replies from the script in any order.
    client.sandbox.environment["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"
    client.set_up()
    client.start()
    client.ask(work.FIRST_PROMPT, *work.filling_steps(client))
    task = {"description": "Count", "prompt": "Count the files.", "subagent_type": "general-purpose"}
    steps = [Reply("Delegating.", Call("Agent", task)), *work.filling_steps(client), Reply("There are none.")]
    before, *of_subagent, after = client.ask(work.NEXT_PROMPT, *steps)
    client.exit()
    work.after_summaries(of_subagent, 1)
    work.expect_blank(*of_subagent)
    work.expect_one_brief(before, after)


def over_ssh(client: Client) -> None:
    """Claude Code passes the hook's notification on to its terminal."""
    client.sandbox.environment["SSH_CONNECTION"] = "here"
    client.set_up()
    client.start()
    written = client.sandbox.root / "written"
    client.terminal.tmux("pipe-pane", f"cat > {written}")
    client.ask(work.FIRST_PROMPT, *[work.small_step(client, 140_000)] * 2, last_tokens=140_000)
    client.terminal.wait_until(lambda: b"\x1b]9;AgentGem" in written.read_bytes(), "the escape sequence")
