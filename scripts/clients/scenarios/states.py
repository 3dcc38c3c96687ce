"""What `status` says that a real client is doing."""

import json

from agents.client import Client
from script import Reply

SLOW_COMMAND = "touch marker && sleep 4"


def expect(client: Client, *states: str) -> None:
    """Waits until the sessions, newest first, are `working` or `ended`, or wait for what is named."""

    def now() -> list[str]:
        sessions = json.loads(client.sandbox.run("agentgem", "sessions", "--json"))["sessions"]
        return [session["waiting_for"] or session["state"] for session in sessions]

    client.terminal.wait_until(lambda: now() == list(states), f"the states {states}")


def go_through_states(client: Client, sees_permission: bool, sees_end: bool) -> None:
    client.start()
    client.ask("Look at the parser.")
    expect(client, "prompt")
    assert not client.has_own_process or "tmux" in client.sandbox.run("agentgem", "focus"), (
        "focus does not find the client's pane"
    )

    client.model.script.extend([Reply("I will run it.", client.guarded_shell(SLOW_COMMAND)), Reply("It has run.")])
    client.terminal.enter("Run it.")
    if client.permission_prompt:
        client.terminal.wait_for(client.permission_prompt)
        expect(client, "permission" if sees_permission else "working")
        client.terminal.press("Enter")
    if client.tells_of_approval:
        expect(client, "working")
    client.terminal.wait_for("It has run")
    expect(client, "prompt")

    if question := client.question("Which parser?"):
        client.model.script.extend([Reply("I have to ask.", question), Reply("Thank you.")])
        client.terminal.enter("Go on.")
        client.terminal.wait_for("Which parser")
        expect(client, "answer")
        client.terminal.press("Enter")
        client.terminal.wait_for("Thank you")
        expect(client, "prompt")
    client.exit()
    expect(client, "ended" if sees_end else "prompt")


def states(client: Client) -> None:
    """With our hooks: a prompt, a permission, a question and the end."""
    client.ask_for_permission()
    client.set_up()
    go_through_states(client, sees_permission=True, sees_end=client.name != "codex" and client.has_own_process)
    assert '"fix": "Start `codex`' not in client.sandbox.run("agentgem", "doctor", "--json", may_fail=True)


def states_unhooked(client: Client) -> None:
    """The same from the agent's own files."""
    client.ask_for_permission()
    go_through_states(client, sees_permission=client.name != "gptme", sees_end=client.name in ("claude", "gptme"))


def cleared(client: Client) -> None:
    """A fresh start ends the session that it leaves."""
    client.set_up()
    client.start()
    client.ask("Look at the parser.")
    client.start_afresh()
    client.ask("Look at the printer.")
    expect(client, "prompt", "ended")
