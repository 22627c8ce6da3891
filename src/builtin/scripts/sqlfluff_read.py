"""Prints SQLFluff's YAML tests as rows. It runs in SQLFluff's own Python, whose YAML library they are written for."""

from __future__ import annotations

import json
import sys

import yaml  # type: ignore[import-untyped, unused-ignore]
from choice import Json, emit, read_text

PATH = "test.sql"
KEYS = {
    "desc",
    "pass_str",
    "fail_str",
    "fix_str",
    "violations",
    "violations_after_fix",
    "configs",
    "skip",
    "line_numbers",
}
FIELDS = {
    "code": "rule",
    "name": "name",
    "start_line_no": "line",
    "start_line_pos": "column",
    "end_line_no": "end_line",
    "end_line_pos": "end_column",
}


def entry_of(violation: Json, rule: str) -> Json:
    entry = {"rule": rule, **{field: violation[key] for key, field in FIELDS.items() if key in violation}}
    if "description" in violation:
        entry["message"] = {"equals": violation["description"]}
    return {
        **entry,
        "fails": not violation.get("warning"),
        "fixes": json.dumps(violation.get("fixes", []), sort_keys=True),
    }


def check_of(rules: list[str], violations: list[Json] | None, lines: list[int] | None) -> Json:
    entries = [entry_of(violation, rules[0]) for violation in violations or []] or [
        {"line": line} for line in lines or []
    ]
    if entries:
        return {"report": [{"order": order, **entry} for order, entry in enumerate(entries, 1)], "exact": True}
    return {"report": [{"rule": rules[0], "count": ">=1"} if len(rules) == 1 else {"order": 1}]}


def rows_of(test: Json, rules: list[str]) -> dict[str, Json]:
    """By the kind of SQL that it has."""
    if not isinstance(test, dict) or (test.get("pass_str") is None and not test.get("fail_str")):
        raise ValueError("it has neither `pass_str` nor `fail_str`")
    for key in test.keys() - KEYS:
        raise ValueError(f"it has `{key}`, which SQLFluff's tester does not know")
    rows: dict[str, Json] = {}
    if test.get("pass_str") is not None:
        rows["pass"] = {"source": test["pass_str"], "check": {"exact": True}}
    if test.get("fail_str"):
        first = {"check": check_of(rules, test.get("violations"), test.get("line_numbers")), "fix": {}}
        if test.get("fix_str"):
            first["fix"] = {"after": test["fix_str"], **({} if test.get("violations_after_fix") else {"failing": 0})}
        if test.get("fix_str") and test.get("violations_after_fix"):
            second = {"path": PATH, "check": check_of(rules, test["violations_after_fix"], None)}
            first = {"stages": [{"files": [{"path": PATH, **first}, second]}]}
        rows["fail"] = {"source": test["fail_str"], **first}
    described = {"description": test["desc"]} if test.get("desc") else {}
    return {kind: {"path": PATH, **described, **row} for kind, row in rows.items()}


def as_config(configs: Json) -> str:
    def section(name: str, settings: Json) -> str:
        own = "".join(f"{key} = {value}\n" for key, value in settings.items() if not isinstance(value, dict))
        inner = "".join(section(f"{name}:{key}", value) for key, value in settings.items() if isinstance(value, dict))
        return (f"[{name}]\n{own}" if own else "") + inner

    others = {key: value for key, value in configs.items() if key != "core"}
    return section("sqlfluff", {"dialect": "ansi", **configs.get("core", {}), **others})


def print_tests(file: str) -> None:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(read_text(file))
    root = loader.get_single_node()
    tests = root and loader.construct_document(root)
    if not isinstance(tests, dict) or "rule" not in tests:
        raise ValueError("the file has no `rule`")
    lines = {key.value: key.start_mark.line + 1 for key, _ in root.value}
    rule, shared = tests.pop("rule"), tests.pop("configs", None)
    rules = [name.strip() for name in rule.split(",")]
    for name, test in tests.items():
        line = lines.get(name, 1)
        try:
            rows = rows_of(test, rules)
        except ValueError as error:
            emit(file, line, name=str(name), error=str(error))
            continue
        for kind, row in rows.items():
            data = {"configs": test.get("configs", shared), "must_parse": kind == "pass"}
            own = f"{name}/{kind}" if len(rows) > 1 else str(name)
            emit(
                file,
                line,
                name=own,
                rules=rules,
                data=data,
                row=row,
                written={"project": {".sqlfluff": as_config(data["configs"] or {})}},
                skipped=bool(test.get("skip")),
            )


for path in json.load(sys.stdin)["files"]:
    try:
        if path.endswith((".yml", ".yaml")):
            print_tests(path)
    except (ValueError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        emit(path, mark.line + 1 if mark else 1, error=str(getattr(error, "problem", error)))
