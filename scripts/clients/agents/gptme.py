from agents.client import DUMMY_KEY, Client
from script import Call

MODEL = "anthropic/claude-sonnet-4-5"


class Gptme(Client):
    name = "gptme"
    log_folder = ".local/share/gptme/logs"
    command = ["gptme", "--no-confirm", "--name", "parser", "--model", MODEL, "--tool-format", "tool"]
    resume_arguments = []  # Its name says which conversation.
    ready = r"^User:\s*$"
    compacted = "resume completed"
    permission_prompt = "Execute shell"
    full_tokens = 140_000

    def configure(self) -> None:
        self.sandbox.environment |= {
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            # Else it tries to download a tokenizer.
            "GPTME_TIKTOKEN_TIMEOUT": "0",
        }

    def shell(self, command: str) -> Call:
        return Call("shell", {"command": command})

    def ask_for_permission(self) -> None:
        self.command = [word for word in self.command if word != "--no-confirm"]
