# Installed by `agentgem setup gptme`, which replaces this file; `--remove` deletes it.
"""Carries the work over a compaction. The agentgem program writes the brief; if it fails, nothing is added."""

import json
import subprocess
from collections.abc import Generator
from pathlib import Path

from gptme.hooks import HookType, register_hook
from gptme.logmanager import LogManager
from gptme.message import Message

PROGRAM = "agentgem"
TIMEOUT_SECONDS = 5
# In a brief's metadata: how many compactions came before it. So resuming brings no second one.
MARK = "agentgem_compactions"

# By conversation, since a server has many. With it a program that fails is tried once a compaction, not every step.
compactions_tried: dict[Path, int] = {}


def count_compactions(logdir: Path) -> int:
    """gptme has no hook for a manual compaction, but it lists every kind in this file."""
    try:
        rows = (logdir / "compaction.jsonl").read_bytes().splitlines()
    except OSError:
        return 0
    # A recovery from overflow that failed was undone.
    return sum(b'"retry_success":false' not in row for row in rows)


def mark_of(message: Message) -> object:
    return (message.metadata or {}).get(MARK)


def fetch_brief(logdir: Path) -> tuple[str, str] | None:
    """The brief and a line for the user, if one is due."""
    event = json.dumps({"event": "compacted", "log": str(logdir.absolute() / "conversation.jsonl")})
    command = [PROGRAM, "hook", "--carry", "--agent", "gptme"]
    try:
        done = subprocess.run(command, input=event.encode(), capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
        answer = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    match answer:
        case {"brief": str(brief), "notice": str(notice)}:
            return brief, notice
        case _:
            return None


def retire_briefs(manager: LogManager) -> None:
    """A compaction may keep the earlier brief. It stays in the log, where gptme counts by position, but is not sent."""
    if any(mark_of(message) and not message.ui_only for message in manager.log):
        manager.log = [message.replace(ui_only=True) if mark_of(message) else message for message in manager.log]


def carry_over(manager: LogManager) -> Generator[Message, None, None]:
    compactions = count_compactions(manager.logdir)
    tried = compactions_tried.get(manager.logdir, 0)
    compactions_tried[manager.logdir] = compactions
    if compactions <= tried or any(mark_of(message) == compactions for message in manager.log):
        return
    if answer := fetch_brief(manager.logdir):
        brief, notice = answer
        retire_briefs(manager)
        yield Message("system", brief, hide=True, metadata={MARK: compactions})
        yield Message("system", notice, ui_only=True)


def register() -> None:
    register_hook("agentgem_carry", HookType.STEP_PRE, carry_over)
