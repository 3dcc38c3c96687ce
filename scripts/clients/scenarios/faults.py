"""Our code that runs inside a client, when the agentgem program is broken."""

import re

from agents.client import Client
from scenarios import work

BROKEN_PROGRAMS = [
    "exec sleep 600",
    "printf 'not JSON \\377'",
    """echo '{"brief": 7, "notice": null}'""",
    "echo null",
    "echo 'it went wrong' >&2; exit 1",
]
COMPLAINT = re.compile("Traceback|Error|it went wrong")


def faults(client: Client) -> None:
    """A program that hangs, prints nonsense, fails or is gone breaks nothing, and once mended it is used again."""
    client.set_up()
    program = client.sandbox.agentgem
    mended = program.rename(program.with_name("mended"))
    client.start()
    for body in [None, *BROKEN_PROGRAMS]:
        if body:
            program.write_text(f"#!/bin/sh\n{body}\n")
            program.chmod(0o755)
        turns = client.ask(work.FIRST_PROMPT, *work.filling_steps(client))
        work.expect_no_brief(*work.after_summaries(turns, 1))
    complaints = list(filter(COMPLAINT.search, client.terminal.seen))
    assert not complaints, f"the user saw {complaints}"

    mended.replace(program)
    work.expect_one_brief(*work.after_summaries(client.ask(work.NEXT_PROMPT, *work.filling_steps(client)), 1))
    client.exit()
