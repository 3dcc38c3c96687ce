"""A terminal in which a client runs as it does for a user."""

import re
import time
from collections.abc import Callable

from sandbox import Sandbox

TIMEOUT_SECONDS = 45
POLL_SECONDS = 0.1
# Clients take keys that come too close together for a paste, and drop those that come while they draw.
PAUSE_SECONDS = 0.7


def tidy(screen: str) -> str:
    return "\n".join([line.rstrip() for line in screen.splitlines() if line.strip()][-20:])


class Terminal:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.socket = sandbox.root / "tmux"
        # Every line that was ever on the screen, in order, since clients wipe it.
        self.seen: dict[str, None] = {}

    def tmux(self, *arguments: str) -> str:
        return self.sandbox.run("tmux", "-f", "/dev/null", "-S", str(self.socket), *arguments)

    def start(self, command: list[str]) -> None:
        self.socket = self.sandbox.root / f"tmux-{time.monotonic_ns()}"
        # The shell keeps the screen there after the client has ended.
        wrapped = ["sh", "-c", '"$@"; echo "The client ended with $?."; exec sleep infinity', "sh", *command]
        self.tmux("new-session", "-d", "-x", "240", "-y", "200", *wrapped)

    def screen(self) -> str:
        screen = self.tmux("capture-pane", "-p", "-J", "-S", "-")
        self.seen |= dict.fromkeys(line.rstrip() for line in screen.splitlines())
        return screen

    def wait_until(self, has_happened: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not has_happened():
            screen = self.screen()
            assert time.monotonic() < deadline, f"waited in vain for {what}. The screen:\n{tidy(screen)}"
            time.sleep(POLL_SECONDS)
        self.pause()

    def wait_for(self, pattern: str) -> None:
        self.wait_until(lambda: re.search(pattern, self.screen(), re.MULTILINE), repr(pattern))

    def pause(self) -> None:
        time.sleep(PAUSE_SECONDS)
        self.screen()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.tmux("send-keys", key)
            self.pause()

    def enter(self, line: str) -> None:
        self.tmux("send-keys", "-l", line)
        self.pause()
        self.press("Enter")
