import json

from agents.client import DUMMY_KEY, OPTIONS, Client
from script import Call


class Claude(Client):
    name = "claude"
    log_folder = ".claude/projects"
    command = ["claude", "--model", "claude-sonnet-4-6", "--permission-mode", "default"]
    resume_arguments = ["--continue"]
    ready = "^❯"
    compacted = "Compacted"
    full_tokens = 170_000
    shows_nudges = True
    permission_prompt = "Do you want to proceed"
    fresh_command = "/clear"

    def configure(self) -> None:
        self.sandbox.environment |= {
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(self.sandbox.project): {"hasTrustDialogAccepted": True}},
        }
        self.sandbox.write(".claude.json", json.dumps(state))
        self.sandbox.write(".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def ask_for_permission(self) -> None:
        self.sandbox.write(".claude/settings.json", "{}")

    def question(self, text: str) -> Call:
        question = {"question": text, "header": "Choice", "multiSelect": False, "options": OPTIONS}
        return Call("AskUserQuestion", {"questions": [question]})
