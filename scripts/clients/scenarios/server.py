"""Our MCP server, as a client finds it."""

import json

from agents.client import Client


def server(client: Client) -> None:
    """After `setup` the model is offered our tools, and after `uninstall` it is not."""

    def is_offered() -> bool:
        client.start()
        client.ask("Hello.")
        [turn] = client.ask("Look at the parser.")
        client.exit()
        # OpenCode 2.x lists them in its system text.
        return "agentgem" in json.dumps(turn.body["tools"]) or "tools.agentgem." in turn.text

    client.set_up()
    assert is_offered(), "the model was offered no tool of ours"
    client.sandbox.run("agentgem", "uninstall")
    assert not is_offered(), "the model was still offered our tools"
