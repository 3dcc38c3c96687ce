import json

from agents.client import DUMMY_KEY, Client
from script import Call


class Pi(Client):
    name = "pi"
    log_folder = ".pi/agent/sessions"
    command = ["pi", "--model", "anthropic/claude-haiku-4-5"]
    resume_arguments = ["--continue"]
    ready = "claude-haiku-4-5"
    compacted = "Compacted from"
    full_tokens = 190_000
    exit_command = "/quit"

    def configure(self) -> None:
        self.sandbox.environment |= {"ANTHROPIC_API_KEY": DUMMY_KEY, "PI_OFFLINE": "1"}
        self.sandbox.write(
            ".pi/agent/models.json", json.dumps({"providers": {"anthropic": {"baseUrl": self.model.url}}})
        )

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})
