#!/usr/bin/env python3
"""Checks carrying over and the states in the real clients, each in a terminal, with a scripted model and no network.

It needs Linux, with tmux, ip and dbus-run-session; --install also needs micromamba.
Each function under scenarios/ says what it checks, and catalog.py which client plays it.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from catalog import CLIENTS, SCENARIOS
from install import install, program_folders
from sandbox import ISOLATE, Sandbox

TARGET = Path(__file__).resolve().parents[2] / "target"
TOOLS = ["dbus-run-session", "ip", "tmux", "unshare"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the agentgem to check")
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"any of {', '.join(CLIENTS)}; by default all")
    parser.add_argument("--install", action="store_true", help="first install the clients")
    parser.add_argument("--only", nargs="+", metavar="SCENARIO", help="run only these scenarios")
    parser.add_argument("--clients", type=Path, default=TARGET / "clients", help="where the clients are installed")
    parser.add_argument("--out", type=Path, default=TARGET / "client-runs", help="where logs, requests and screens go")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    arguments.agents = arguments.agents or list(CLIENTS)
    if unknown := set(arguments.agents) - set(CLIENTS):
        parser.error(f"no such agent: {', '.join(unknown)}")
    if unknown := set(arguments.only or []) - {name for agent in arguments.agents for name in SCENARIOS[agent]}:
        parser.error(f"no such scenario for these agents: {', '.join(unknown)}")
    if missing := [tool for tool in TOOLS + ["micromamba"] * arguments.install if not shutil.which(tool)]:
        parser.error(f"first install {', '.join(missing)}")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    for agent in arguments.agents:
        if not arguments.install and not (arguments.clients / agent).is_dir():
            parser.error(f"{agent} is not in {arguments.clients}; add --install")
    return arguments


def play(agent: str, scenario: str, arguments: argparse.Namespace) -> None:
    out = arguments.out / f"{agent}-{scenario}"
    shutil.rmtree(out, ignore_errors=True)
    # Not under target/, where a client would find this repository above its project.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        sandbox = Sandbox(Path(root), arguments.binary, program_folders(arguments.clients.resolve()))
        client = CLIENTS[agent](sandbox)
        try:
            SCENARIOS[agent][scenario](client)
        finally:
            logs = sandbox.home / client.log_folder
            logs.mkdir(parents=True, exist_ok=True)
            shutil.copytree(logs, out / "home" / client.log_folder, symlinks=True)
            (out / "requests.json").write_text(json.dumps(client.model.received, indent=1))
            (out / "screen.txt").write_text("\n".join(client.terminal.seen))


def passes(agent: str, scenario: str, arguments: argparse.Namespace) -> bool:
    began = time.monotonic()
    command = [sys.executable, __file__, arguments.binary, agent, "--only", scenario, "--isolated"]
    command += ["--clients", arguments.clients, "--out", arguments.out]
    done = subprocess.run([*ISOLATE, *command], stderr=subprocess.PIPE, text=True)
    verdict = "ok" if done.returncode == 0 else "FAILED"
    print(f"{agent:10}{scenario:18}{verdict:7}{time.monotonic() - began:4.0f} s", flush=True)
    if done.returncode != 0:
        print(done.stderr, file=sys.stderr)
    return done.returncode == 0


def main() -> None:
    arguments = parse_arguments()
    if arguments.isolated:
        return play(arguments.agents[0], arguments.only[0], arguments)
    if arguments.install:
        for agent in arguments.agents:
            install(arguments.clients.resolve(), agent)
    results = [
        passes(agent, scenario, arguments)
        for agent in arguments.agents
        for scenario in SCENARIOS[agent]
        if not arguments.only or scenario in arguments.only
    ]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
