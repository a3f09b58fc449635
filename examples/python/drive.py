"""Drives battlesim from Python: rows go to pandas, and results come as JSON.

    python drive.py [SCENARIO] [PATH=VALUES]

It sweeps one value, and prints each side's share of the wins at each point.
"""

import io
import json
import os
import subprocess
import sys
from typing import Any

import pandas as pd

PROGRAM = os.environ.get("BATTLESIM", "battlesim")
# 1 is an answer too: a check that failed, or a search that found nothing.
ANSWERED = (0, 1)


class BattlesimError(Exception):
    """The command could not do its work. The message is its own."""


def battlesim(*arguments: str, scenario: str | None = None) -> str:
    """The command's standard output. A SCENARIO of `-` is given the text of `scenario`."""
    done = subprocess.run([PROGRAM, *arguments], input=scenario, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in ANSWERED:
        raise BattlesimError(done.stderr.strip())
    return done.stdout


def result(*arguments: str, scenario: str | None = None) -> Any:
    """What the command prints under --json."""
    return json.loads(battlesim(*arguments, "--json", scenario=scenario))


def rows(*arguments: str, scenario: str | None = None) -> pd.DataFrame:
    """A row for each battle."""
    text = battlesim(*arguments, "--out", "-", scenario=scenario)
    # A side may be called 1 or NA, and is still a name. Only an empty cell is missing.
    return pd.read_csv(io.StringIO(text), dtype={"winner": str}, keep_default_na=False, na_values=[""])


def win_rates(battles: pd.DataFrame, path: str) -> pd.DataFrame:
    """A row for each value of `path`, and a column for each side that ever won, and for draws."""
    return pd.crosstab(battles[path], battles["winner"], normalize="index")


def main(scenario: str = "swamp", vary: str = "units.peasant.cost=3..5") -> None:
    battles = rows("sweep", scenario, "--vary", vary, "--runs", "200")
    path = vary.partition("=")[0]
    print(win_rates(battles, path).round(2))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except BattlesimError as error:
        sys.exit(str(error))
