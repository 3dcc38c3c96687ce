import json

from agents.client import DUMMY_KEY, OPTIONS, Client
from script import Call, Json

CONFIG = ".config/opencode/opencode.json"


class OpenCode(Client):
    name = "opencode"
    log_folder = ".local/share/opencode"
    command = ["opencode"]
    resume_arguments = ["--continue"]
    ready = "Haiku 4.5"
    compacted = "Some work on a project"
    full_tokens = 175_000
    permission_prompt = "Allow once"

    def configure(self) -> None:
        switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        self.sandbox.environment |= {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
        self.sandbox.environment |= {"ANTHROPIC_API_KEY": DUMMY_KEY, "npm_config_offline": "true"}
        self.write_config({"*": "allow"})

    def write_config(self, permission: Json) -> None:
        provider = {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1"}}}
        config = {"model": "anthropic/claude-haiku-4-5", "permission": permission, "provider": provider}
        self.sandbox.write(CONFIG, json.dumps(config))

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "A step"})

    def ask_for_permission(self) -> None:
        self.write_config({"*": "allow", "bash": "ask"})

    def question(self, text: str) -> Call:
        return Call("question", {"questions": [{"question": text, "header": "Choice", "options": OPTIONS}]})


class OpenCode2(OpenCode):
    command = ["opencode2"]
    has_own_process = False
    shows_notice = False

    def shell(self, command: str) -> Call:
        return Call("shell", {"command": command})
