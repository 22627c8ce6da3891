"""What batching saves on real linters, and how tables grow."""

import json
from dataclasses import dataclass
from pathlib import Path

from timing import Command, compare, fresh, gateproof, installed, write

Row = dict[str, object]


@dataclass
class SqlCase:
    """A case as SQLFluff's own tester takes it."""

    rule: str
    configs: dict[str, object]
    pass_str: str | None = None
    fail_str: str | None = None
    fix_str: str | None = None


def table(name: str, target: str, path: str, rows: list[Row]) -> Path:
    folder = fresh(name)
    write(folder, {"gateproof.yaml": f"target: {target}\n"})
    lines = [f"  row-{index}: {json.dumps(row)}\n" for index, row in enumerate(rows)]
    write(folder / "table", {"expect.yaml": f"defaults: {{path: {path}}}\nrows:\n{''.join(lines)}"})
    return folder


def row(rule: str, project: dict[str, str], good: str, bad: str | None) -> Row:
    """A clean row, or one whose finding the fix mends."""
    if bad is None:
        return {"project": project, "source": good, "check": {"failing": 0}}
    check = {"report": [{"rule": rule, "count": ">=1"}], "exact": True}
    return {"project": project, "source": bad, "check": check, "fix": {"after": good}}


def ruff_rows(count: int) -> list[Row]:
    kinds = [
        ("F401", "import os\nprint(N)\n", "print(N)\n"),
        ("E713", "print(not N in [])\n", "print(N not in [])\n"),
        ("F541", "print(f'N')\n", "print('N')\n"),
        ("W291", "print(N) \n", "print(N)\n"),
        ("UP034", "print((N))\n", "print(N)\n"),
    ]
    rows = []
    for index in range(count):
        rule, bad, good = (text.replace("N", str(index)) for text in kinds[index % len(kinds)])
        rows.append(row(rule, {"ruff.toml": f"lint.select = ['{rule}']\n"}, good, bad if index % 3 else None))
    return rows


def sql_cases(count: int) -> list[SqlCase]:
    kinds = [
        ("CP01", "SELECT c# from t\n", "SELECT c# FROM t\n"),
        ("LT01", "SELECT c#  FROM t\n", "SELECT c# FROM t\n"),
        ("LT12", "SELECT c# FROM t", "SELECT c# FROM t\n"),
        ("AL02", "SELECT c# a FROM t\n", "SELECT c# AS a FROM t\n"),
        ("CV03", "SELECT c#, FROM t\n", "SELECT c# FROM t\n"),
    ]
    cases = []
    for index in range(count):
        rule, bad, good = (text.replace("#", str(index)) for text in kinds[index % len(kinds)])
        configs: dict[str, object] = {"core": {"dialect": "ansi"}}
        cases.append(SqlCase(rule, configs, None, bad, good) if index % 3 else SqlCase(rule, configs, good))
    return cases


def sql_row(case: SqlCase) -> Row:
    project = {".sqlfluff": f"[sqlfluff]\ndialect = ansi\nrules = {case.rule}\n"}
    return row(case.rule, project, case.pass_str or case.fix_str or "", case.fail_str)


def on_tool(tool: str, path: str, rows: list[Row]) -> Command:
    return [*gateproof(table(tool, tool, path, rows)), "--bin", installed(tool) / tool]


def tables() -> None:
    ruff = on_tool("ruff", "app.py", ruff_rows(300))
    compare("300 Ruff rows: batched / unbatched CPU", ruff, [*ruff, "--no-batch"], 7, cpu=True)
    cases = sql_cases(90)
    sqlfluff = on_tool("sqlfluff", "query.sql", [sql_row(case) for case in cases])
    compare("90 sqlfluff rows: batched / unbatched CPU", sqlfluff, [*sqlfluff, "--no-batch"], 2, cpu=True)
    large = on_tool("ruff", "app.py", ruff_rows(10_000))
    small = [*gateproof(table("ruff-small", "ruff", "app.py", ruff_rows(1000))), *large[-2:]]
    usage = compare("10,000 Ruff rows / 1,000", large, small, 3)
    print(f"{'10,000 Ruff rows: peak MiB':<46}{usage.peak_mib:6.0f}", flush=True)
