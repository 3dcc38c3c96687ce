"""A scratch home and project, and the environment in which programs see nothing else."""

import os
import shutil
import subprocess
from pathlib import Path

# Only loopback, a bus of its own, and no process that outlives the scenario, such as the daemon of Codex.
ISOLATE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
ISOLATE += ["sh", "-c", 'ip link set lo up && exec dbus-run-session -- "$@"', "sh"]
COMMAND_TIMEOUT_SECONDS = 120


class Sandbox:
    def __init__(self, root: Path, binary: Path, program_folders: list[Path]) -> None:
        self.root = root
        self.home, self.project, self.agentgem = root / "home", root / "project", root / "bin/agentgem"
        for folder in (self.home, self.project, self.agentgem.parent, root / "tmp"):
            folder.mkdir()
        shutil.copy(binary, self.agentgem)
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "PATH": os.pathsep.join(map(str, [self.agentgem.parent, *program_folders, os.defpath])),
            "DBUS_SESSION_BUS_ADDRESS": os.environ["DBUS_SESSION_BUS_ADDRESS"],
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }

    def write(self, path_in_home: str, text: str) -> None:
        path = self.home / path_in_home
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, *command: str, may_fail: bool = False) -> str:
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_TIMEOUT_SECONDS,
        )
        assert may_fail or done.returncode == 0, f"`{' '.join(command)}` failed: {done.stderr}"
        return done.stdout
