"""What a scenario can do with any client."""

from abc import ABC, abstractmethod

from model import Model
from sandbox import Sandbox
from script import Call, Reply, Request
from terminal import Terminal

OPTIONS = [{"label": "Old", "description": "The old one"}, {"label": "New", "description": "The new one"}]
DUMMY_KEY = "dummy-key-for-the-scripted-model"


class Client(ABC):
    name: str
    log_folder: str
    # The command that starts it, and what to add to go on with the last session.
    command: list[str]
    resume_arguments: list[str]
    # Patterns on the screen.
    ready: str
    compacted: str
    # A reported size at which it compacts before the next request.
    full_tokens: int
    # Whether the user's words outlive a compaction without our help.
    keeps_prompts = False
    # Whether a nudge appears in the session itself, with no daemon.
    shows_nudges = False
    # A pattern on the screen, if it ever asks for permission, and whether anything shows that this was given.
    permission_prompt = ""
    tells_of_approval = True
    # Whether a session has a process of its own, and no server that all share.
    has_own_process = True
    # Whether the user is told of a brief.
    shows_notice = True
    compact_command = "/compact"
    fresh_command = "/new"
    exit_command = "/exit"

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox, self.model, self.terminal = sandbox, Model(), Terminal(sandbox)
        self.configure()

    @abstractmethod
    def configure(self) -> None:
        """Points the client at the scripted model, past its first-run questions."""

    @abstractmethod
    def shell(self, command: str) -> Call: ...

    def ask_for_permission(self) -> None:  # noqa: B027
        """Has the client ask before it runs a `guarded_shell`."""

    def guarded_shell(self, command: str) -> Call:
        return self.shell(command)

    def question(self, text: str) -> Call | None:
        """A call of the tool with which the model asks the user, if there is one."""
        return None

    def set_up(self, *flags: str) -> None:
        self.sandbox.run("agentgem", "setup", self.name, *flags)

    def start(self, *arguments: str) -> None:
        self.terminal.start([*self.command, *arguments])
        self.wait_until_ready()

    def wait_until_ready(self) -> None:
        self.terminal.wait_for(self.ready)

    def ask(self, prompt: str, *replies: Reply, last_tokens: int | None = None) -> list[Request]:
        """Types a prompt, which the model answers with `replies` and a last word. Returns what the model received."""
        before = len(self.model.turns)
        last = Reply(f"Finished at turn {before + len(replies) + 1}.", tokens=last_tokens)
        self.model.script.extend([*replies, last])
        self.terminal.enter(prompt)
        self.terminal.wait_for(last.text)
        return self.model.turns[before:]

    def compact(self) -> None:
        self.terminal.enter(self.compact_command)
        self.wait_for_compaction()

    def wait_for_compaction(self) -> None:
        self.terminal.wait_until(lambda: self.model.has_just_summarised, "a request for a summary")
        self.terminal.wait_for(self.compacted)

    def start_afresh(self) -> None:
        self.terminal.enter(self.fresh_command)
        self.terminal.pause()

    def exit(self) -> None:
        self.terminal.enter(self.exit_command)
        self.terminal.wait_for("The client ended with 0")
