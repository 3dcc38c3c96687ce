#!/usr/bin/env python3
"""Measures how often the forecast of turns left is within a factor of two, on a folder of Claude Code logs."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

FILLING = 0.80
Report = dict[str, Any]


def automatic_compactions(log: Path) -> list[datetime]:
    times = []
    with log.open("rb") as lines:
        for line in (line for line in lines if b'"compact_boundary"' in line):
            try:
                record = json.loads(line)
                if record["compactMetadata"]["trigger"] == "auto" and not record.get("isSidechain"):
                    times.append(datetime.fromisoformat(record["timestamp"]))
            except (ValueError, KeyError, TypeError):
                continue
    return times


def read_report(binary: Path, log: Path) -> Report:
    """Runs in an empty home, so that nobody's settings move the limit."""
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run([binary, "report", "--json", log], env={"HOME": home}, capture_output=True, check=False)
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace").strip())
    report: Report = json.loads(done.stdout)
    return report


def trials(report: Report, compactions: list[datetime]) -> Iterator[tuple[int | None, int] | None]:
    """The forecast and the truth for each epoch that a compaction ended; None if it never reached FILLING."""
    curve = report["curve"]
    for first, following in pairwise([*report["epochs"], len(curve) + 1]):
        epoch = curve[first - 1 : following - 1]
        ended = datetime.fromisoformat(epoch[-1]["at"])
        resumed = datetime.fromisoformat(curve[following - 1]["at"]) if following <= len(curve) else None
        if any(ended <= at and (resumed is None or at <= resumed) for at in compactions):
            point = next((point for point in epoch if point["tokens"] >= FILLING * point["limit"]), None)
            # The compaction takes the place of the turn after the epoch's last.
            yield point and (point["turns_left"], following - point["turn"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the agentgem to measure")
    parser.add_argument("folder", type=Path, help="such as ~/.claude/projects")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        sys.exit(f"there is no {arguments.binary}; build it with `cargo build --release`")

    found: list[tuple[int | None, int] | None] = []
    for log in sorted(arguments.folder.resolve().rglob("*.jsonl")):
        if compactions := automatic_compactions(log):
            found += trials(read_report(arguments.binary.resolve(), log), compactions)
    judged = [trial for trial in found if trial]
    if not judged:
        sys.exit(f"no session in {arguments.folder} was compacted automatically after reaching {FILLING:.0%}")
    hits = sum(forecast is not None and truth / 2 <= forecast <= truth * 2 for forecast, truth in judged)
    print(f"{len(found)} automatic compactions, of which {len(judged)} came after a fill of {FILLING:.0%}")
    print(f"within a factor of two: {hits} of {len(judged)} ({hits / len(judged):.0%})")
    forecasts = sum(forecast is not None for forecast, _ in judged)
    print(f"leaving out the {len(judged) - forecasts} with no forecast: {hits / max(forecasts, 1):.0%}")
    print(f"median warning: {median(truth for _, truth in judged):g} turns")


if __name__ == "__main__":
    main()
