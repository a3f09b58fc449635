"""Plays scenarios with the built command, under a candidate's values."""

import csv
import io
import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
SCENARIOS = PROJECT / "scenarios"
COMMAND = os.environ.get("BATTLESIM", str(PROJECT / "target/release/battlesim"))


@dataclass(frozen=True)
class Candidate:
    """Values for some constants."""

    constants: tuple[tuple[str, float], ...]

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:g}" for name, value in self.constants)


def run(scenario: str, candidate: Candidate, flags: Sequence[str]) -> str:
    command = [COMMAND, "run", "-", *flags]
    for name, value in candidate.constants:
        command += ["--set", f"constants.{name}={value:g}"]
    played = subprocess.run(command, input=scenario, cwd=SCENARIOS, capture_output=True, text=True, check=False)
    if played.returncode != 0:
        raise SystemExit(played.stdout + played.stderr)
    return played.stdout


def summary(scenario: str, candidate: Candidate, runs: int, seed: int) -> Any:
    return json.loads(run(scenario, candidate, ["--runs", str(runs), "--seed", str(seed), "--json"]))


def rows(scenario: str, candidate: Candidate, runs: int) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(scenario, candidate, ["--runs", str(runs), "--out", "-"]))))
