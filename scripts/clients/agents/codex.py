from agents.client import DUMMY_KEY, OPTIONS, Client
from script import Call

CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[projects."{project}"]
trust_level = "trusted"
"""
REVIEW = "Hooks need review"


class Codex(Client):
    name = "codex"
    log_folder = ".codex/sessions"
    command = ["codex"]
    resume_arguments = ["resume", "--last"]
    ready = "GPT-5.5 default"
    compacted = "Context compacted"
    full_tokens = 250_000
    keeps_prompts = True
    permission_prompt = "Press enter to confirm"
    tells_of_approval = False

    def configure(self) -> None:
        self.sandbox.environment["SCRIPTED_KEY"] = DUMMY_KEY
        self.sandbox.write(".codex/config.toml", CONFIG.format(url=self.model.url, project=self.sandbox.project))

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command})

    def ask_for_permission(self) -> None:
        config = (self.sandbox.home / ".codex/config.toml").read_text()
        config = config.replace('"never"', '"on-request"').replace("danger-full-access", "read-only")
        self.sandbox.write(".codex/config.toml", f"{config}\n[features]\ndefault_mode_request_user_input = true\n")

    def guarded_shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "?"})

    def question(self, text: str) -> Call:
        question = {"id": "choice", "question": text, "header": "Choice", "options": OPTIONS}
        return Call("request_user_input", {"questions": [question]})

    def wait_until_ready(self) -> None:
        """Codex runs no hook until the user has trusted it."""
        self.terminal.wait_for(f"{REVIEW}|{self.ready}")
        if REVIEW in self.terminal.screen():
            self.terminal.press("Down", "Enter")
            super().wait_until_ready()
