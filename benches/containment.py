"""What containment costs: the same suite with it, and with everything allowed."""

import shutil
from pathlib import Path

from tables import ruff_rows, table
from timing import compare, fresh, gateproof, installed


def uncontained(suite: Path) -> Path:
    copy = Path(shutil.copytree(suite, fresh(f"{suite.name}-uncontained")))
    with (copy / "gateproof.yaml").open("a") as settings:
        settings.write("writable: [/]\nnetwork: true\n")
    return copy


def compare_containment(small_cases: Path) -> None:
    compare("1,000 cases: contained / not", gateproof(small_cases), gateproof(uncontained(small_cases)), 21)
    ruff = f"{{extends: ruff, bin: {installed('ruff') / 'ruff'}}}"
    rows = table("ruff-contained", ruff, "a.py", ruff_rows(1000))
    compare("1,000 Ruff rows: contained / not", gateproof(rows), gateproof(uncontained(rows)), 41)
