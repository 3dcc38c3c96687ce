# Installed by `agentgem setup gptme`, which replaces this file; `--remove` deletes it.
"""Carries the work over a compaction, and says when gptme waits for permission.

The agentgem program does the work. If it fails, gptme goes on as it would without it.
"""

import contextlib
import json
import os
import subprocess
from collections.abc import Generator
from pathlib import Path

from gptme.hooks import HookType, get_hooks, register_hook
from gptme.logmanager import LogManager
from gptme.message import Message

PROGRAM = "agentgem"
TIMEOUT_SECONDS = 5
# In a brief's metadata: how many compactions came before it. So resuming brings no second one.
MARK = "agentgem_compactions"
# Below the hooks that allow a call unasked, and just above the one that asks.
CONFIRM_PRIORITY = 1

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


def run_hook(purpose: str, logdir: Path, **fields: object) -> bytes:
    event = json.dumps({"log": str(logdir.absolute() / "conversation.jsonl"), **fields}).encode()
    command = [PROGRAM, "hook", purpose, "--agent", "gptme"]
    return subprocess.run(command, input=event, capture_output=True, timeout=TIMEOUT_SECONDS, check=True).stdout


def fetch_brief(logdir: Path) -> tuple[str, str] | None:
    """The brief and a line for the user, if one is due."""
    try:
        answer = json.loads(run_hook("--carry", logdir, event="compacted"))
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


def report(activity: str | None) -> None:
    """With no `activity`, the log tells it again."""
    if manager := LogManager.get_current_log():
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            run_hook("--state", manager.logdir, activity=activity, pid=os.getpid())


def confirm(*call: object) -> object:
    """No hook tells that the user has answered, so this one runs gptme's own question in its turn."""
    later = (hook for hook in get_hooks(HookType.TOOL_CONFIRM) if hook.enabled and hook.priority < CONFIRM_PRIORITY)
    question = next(later, None)
    if question is None or question.name != "cli_confirm":
        return None
    report("awaits_permission")
    try:
        return question.func(*call)
    finally:
        report(None)


def register() -> None:
    register_hook("agentgem_state", HookType.TOOL_CONFIRM, confirm, priority=CONFIRM_PRIORITY)
    register_hook("agentgem_carry", HookType.STEP_PRE, carry_over)
