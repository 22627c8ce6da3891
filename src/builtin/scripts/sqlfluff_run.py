"""Lints or fixes each row's file as SQLFluff's tester does, and reports as its command does."""

from __future__ import annotations

import json
import logging
import sys
from functools import cache
from pathlib import Path

from choice import Json, Project, projects, refuse
from sqlfluff.core import FluffConfig, Linter, SQLLintError, SQLParseError


@cache
def linter_for(settings: str) -> Linter:
    rules, configs = json.loads(settings)
    overrides = {
        "rules": ",".join(rules),
        **({} if "dialect" in (configs or {}).get("core", {}) else {"dialect": "ansi"}),
    }
    linter = Linter(config=FluffConfig(configs=configs, overrides=overrides))
    for rule in set(rules) - linter.get_rulepack().reference_map.keys():
        refuse(f"SQLFluff has no rule `{rule}`")
    return linter


def process(project: Project, fixes: bool) -> Json:
    file = Path(project.files[0])
    # A batch gives each line of output to the row that it names.
    logging.basicConfig(format=f"{file}: %(message)s", force=True)
    sql = file.read_bytes().decode("utf-8-sig")
    # In the tester, each of several rules sees what the fixes of those before it have left.
    linted = linter_for(json.dumps([project.rules, project.native["configs"]])).lint_string(
        sql, fix=fixes or len(project.rules) > 1
    )
    if fixes:
        fixed, is_changed = linted.fix_string() if linted.tree else (sql, False)
        if is_changed:
            file.write_text(fixed, "utf-8-sig" if file.read_bytes().startswith(b"\xef\xbb\xbf") else "utf-8")
    violations = []
    reported = linted.get_violations(filter_warning=False)
    # The tester lets no `ignore` excuse a query that should pass and does not parse.
    if project.native["must_parse"]:
        reported += [one for one in linted.violations if isinstance(one, SQLParseError) and one not in reported]
    for order, violation in enumerate(reported, 1):
        record = violation.to_dict()
        if isinstance(violation, SQLLintError):
            record.update(order=order, fixesText=json.dumps(record.get("fixes", []), sort_keys=True))
        violations.append(record)
    return {"filepath": str(file), "violations": violations}


def main(verb: str, args: list[str]) -> int:
    all_projects = projects(args)
    if len(args) != len(all_projects) + (2 if verb == "lint" else 0):
        refuse("a test of SQLFluff's takes no `args`")
    report = [process(project, verb == "fix") for project in all_projects]
    if verb == "fix":
        return 0
    print(json.dumps(report))
    return int(any(not violation["warning"] for file in report for violation in file["violations"]))


sys.exit(main(sys.argv[2], sys.argv[3:]))
