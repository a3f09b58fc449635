"""The example against the real command, which BATTLESIM names."""

import contextlib
import io
import math
import re
import unittest
from pathlib import Path

import drive

# Blue always hits, so red must go first and hit: it wins with a chance of attack / (attack + 50) / 2.
DUEL = """
    rules = "dma"
    field = { width = 1, length = 2 }
    units.a = { attack = 50, defence = 0, speed = 1 }
    units.b = { attack = 50, defence = 50, speed = 1 }
    sides.NA.groups.one = { unit = "a", count = 1 }
    sides.blue.groups.one = { unit = "b", count = 1 }
"""
PATH = "units.a.attack"
RUNS = 2000
SWEEP = ("sweep", "-", "--vary", f"{PATH}=50,200", "--runs", str(RUNS))
MANUAL = Path(__file__).parents[2] / "docs" / "libraries.md"


class DriveTest(unittest.TestCase):
    def test_the_rates_from_the_rows_are_those_of_the_rules_and_of_the_json(self) -> None:
        rates = drive.win_rates(drive.rows(*SWEEP, scenario=DUEL), PATH)["NA"]
        points = drive.result(*SWEEP, scenario=DUEL)["points"]
        for rate, point, chance in zip(rates, points, [0.25, 0.4], strict=True):
            self.assertAlmostEqual(rate, point["wins"]["NA"]["rate"])
            self.assertAlmostEqual(rate, chance, delta=4 * math.sqrt(chance * (1 - chance) / RUNS))

    def test_bad_input_raises_the_commands_own_message(self) -> None:
        with self.assertRaisesRegex(drive.BattlesimError, "did you mean `attack`"):
            drive.rows("run", "-", "--set", "units.a.atack=1", scenario=DUEL)

    def test_the_script_prints_a_line_for_each_value(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            drive.main()
        self.assertEqual([line.split()[0] for line in printed.getvalue().splitlines()[-3:]], ["3", "4", "5"])

    def test_the_manuals_example_prints_its_two_results(self) -> None:
        (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(example, {})
        self.assertRegex(printed.getvalue(), r"(?s)winner.*'estimate'")
