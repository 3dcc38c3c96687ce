"""Installs the clients, at the versions that the scenarios were written for."""

import subprocess
import sys
from pathlib import Path

NPM_PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "pi": "@earendil-works/pi-coding-agent@1.10.0",
    "opencode": "opencode-ai@1.19.5",
    "opencode2": "@opencode/cli@2.2.5",
    "gemini": "@google/gemini-cli@0.72.0",
}
GPTME = "gptme[server]==0.35.1"


def program_folders(clients: Path) -> list[Path]:
    return [
        clients / "node/bin",
        clients / "gptme/bin",
        *(clients / name / "node_modules/.bin" for name in NPM_PACKAGES),
    ]


def install(clients: Path, agent: str) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True)

    if agent == "gptme":
        run(sys.executable, "-m", "venv", clients / agent)
        run(clients / agent / "bin/pip", "install", "--quiet", GPTME)
        return
    # Pi needs a newer Node than most systems have.
    node = clients / "node"
    if not node.exists():
        run("micromamba", "create", "--yes", "--quiet", "--prefix", node, "--channel", "conda-forge", "nodejs=22")
    npm = ["npm", "install", "--no-audit", "--no-fund", "--prefix", str(clients / agent), NPM_PACKAGES[agent]]
    run("micromamba", "run", "--prefix", node, *npm)
