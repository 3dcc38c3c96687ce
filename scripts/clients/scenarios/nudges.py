"""What the daemon makes of a real client's session."""

import json
import subprocess

from agents.client import Client
from scenarios import work


def one_nudge(client: Client) -> None:
    """A session that fills to over four fifths of where it would compact, and stays there, gets one nudge."""
    sandbox = client.sandbox
    sandbox.write(".config/agentgem/config.toml", '[nudge]\ndesktop = false\ncommand = "true"\n')
    daemon = subprocess.Popen([sandbox.agentgem, "warm", "--watch", "--nudge"], env=sandbox.environment)
    client.start()
    client.ask(work.FIRST_PROMPT, work.small_step(client, 20_000), last_tokens=21_000)
    limit = json.loads(sandbox.run("agentgem", "report", "--json"))["curve"][-1]["limit"]
    steps = [work.small_step(client, limit * percent // 100) for percent in (30, 45, 82, 83)]
    client.ask(work.NEXT_PROMPT, *steps, last_tokens=limit * 84 // 100)
    client.ask("And at the printer.", last_tokens=limit * 85 // 100)
    client.exit()
    nudges = json.loads(sandbox.run("agentgem", "nudges", "--json"))["nudges"]
    daemon.terminate()
    assert [nudge["turn"] for nudge in nudges] == [5], f"the nudges were {nudges}"
