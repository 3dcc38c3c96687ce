import json
import time

from agents.client import DUMMY_KEY, OPTIONS, Client
from script import Call

LOADING_SECONDS = 6
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    "model": {"name": "gemini-2.5-pro"},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "tools": {"useRipgrep": False, "shell": {"enableInteractiveShell": False}},
}


class Gemini(Client):
    name = "gemini"
    log_folder = ".gemini/tmp"
    command = ["gemini", "--yolo"]
    resume_arguments = ["--resume"]
    ready = "Type your message"
    compacted = "compressed from"
    full_tokens = 530_000
    permission_prompt = "Allow once"
    tells_of_approval = False
    compact_command = "/compress"
    exit_command = "/quit"

    def configure(self) -> None:
        self.sandbox.environment |= {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}
        self.sandbox.write(".gemini/settings.json", json.dumps(SETTINGS))

    def wait_until_ready(self) -> None:
        """It drops what is typed while it still loads a session."""
        super().wait_until_ready()
        time.sleep(LOADING_SECONDS)

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command, "description": "A step"})

    def ask_for_permission(self) -> None:
        self.command = ["gemini"]

    def question(self, text: str) -> Call:
        question = {"question": text, "header": "Choice", "type": "choice", "options": OPTIONS}
        return Call("ask_user", {"questions": [question]})
