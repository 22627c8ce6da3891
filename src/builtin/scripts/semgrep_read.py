"""Prints semgrep's annotated test files as rows."""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path

from choice import Json, emit, read_text, ruleset_yaml
from semgrep_rules import is_rule_file, rules_in

ANNOTATION = re.compile(
    r"(?:#|//|<!--|\(\*|/\*|--) ?(?P<kind>(?:todo)?(?:ruleid|ok)) ?:(?:\s*(?:deep|pro)\w+:)*(?P<rules>.*)"
)
COMMENT_END = re.compile(r"-->|\*\)|\*/\}?")


def stem(path: Path) -> str:
    return path.name.split(".")[0]


def is_test(path: Path) -> bool:
    return not is_rule_file(path) and ".fixed" not in path.suffixes


def tests_beside(rule_file: Path) -> list[Path]:
    """The files that have its name, and those in a folder that has it."""
    same = [path for path in rule_file.parent.iterdir() if stem(path) == stem(rule_file)]
    return [
        path
        for own in same
        for path in ([own] if own.is_file() else own.rglob("*"))
        if path.is_file() and is_test(path)
    ]


def rule_file_of(test: Path, by_stem: dict[str, list[Path]]) -> Path | None:
    """The one beside it, or else the one of the ruleset whose folders are named most like its own."""
    for own in (test, *test.parents):
        for rule_file in by_stem.get(stem(own), []):
            if rule_file.parent == own.parent:
                return rule_file

    def likeness(rule_file: Path) -> int:
        return len(os.path.commonprefix([rule_file.parent.parts[::-1], test.parent.parts[::-1]]))

    return max(by_stem.get(stem(test), []), key=likeness, default=None)


def report_of(text: str, known: list[str]) -> list[Json]:
    """Semgrep compares the lines on which each rule fires, and passes over those with a todo."""
    entries: dict[tuple[str, int], Json] = {}
    for number, line in enumerate(text.split("\n"), 1):
        found = ANNOTATION.search(line)
        if not found:
            continue
        for rule in filter(None, map(str.strip, COMMENT_END.sub("", found["rules"]).split(","))):
            if rule not in known:
                raise ValueError(f"line {number} names the rule `{rule}`, which its rule file does not have")
            entry = {"rule": rule, "line": number + 1, "$line": number}
            if found["kind"].startswith("todo"):
                entries[rule, number] = {**entry, "optional": True}
            elif found["kind"] == "ruleid":
                entries.setdefault((rule, number), {**entry, "count": ">=1"})
    return list(entries.values())


def row_of(test: Path, rules: list[Json]) -> Json:
    text = read_text(test)
    row = {
        "path": test.name,
        "source": text,
        "check": {"report": report_of(text, [rule["id"] for rule in rules]), "exact": True},
    }
    for fixed in test.parent.glob("*.fixed.*"):
        if stem(fixed) == stem(test) and fixed.suffix == test.suffix:
            row["fix"] = {"after": read_text(fixed)}
    return row


def main(request: Json) -> None:
    files = {Path(file["path"]): file for file in ruleset_yaml() + request["yaml"]}
    by_stem: dict[str, list[Path]] = {}
    for path, file in files.items():
        if rules_in(file) or ("error" in file and is_rule_file(path)):
            by_stem.setdefault(stem(path), []).append(path)
    given = [Path(file) for file in request["files"]]
    beside = [test for path in given if path in by_stem.get(stem(path), []) for test in tests_beside(path)]
    for test in sorted({*filter(is_test, given), *beside}):
        rule_file = rule_file_of(test, by_stem)
        if rule_file is None:
            if test.suffix != ".md" and re.search(rb"(?m)^\W*ruleid ?:", test.read_bytes()):
                emit(test, 1, error=f"no rule file is called {stem(test)}.yaml")
        elif "error" in files[rule_file]:
            emit(test, 1, error=f"{rule_file.name} cannot be read: {files[rule_file]['error']}")
        else:
            rules = rules_in(files[rule_file])
            try:
                emit(test, 1, rules=[rule["id"] for rule in rules], data=rules, row=row_of(test, rules))
            except ValueError as error:
                emit(test, 1, error=str(error))


main(json.load(sys.stdin))
