"""Prints ast-grep's tests, with their snapshots, as rows."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ast_grep_rules import Ruleset, describe_labels, load
from choice import Json, emit, no_such_rule, read_text, refuse, ruleset_yaml

# Any other language is its own ending.
ENDINGS = {
    "c++": "cpp", "csharp": "cs", "elixir": "ex", "golang": "go", "haskell": "hs", "javascript": "js", "kotlin": "kt",
    "markdown": "md", "python": "py", "ruby": "rb", "rust": "rs", "solidity": "sol", "typescript": "ts",
}  # fmt: skip


def path_for(rule: Json, ruleset: Ruleset) -> str:
    language = str(rule.get("language"))
    custom = ruleset.config.get("customLanguages", {}).get(language, {}).get("extensions", [])
    globs = [
        glob[2:] for glob in ruleset.config.get("languageGlobs", {}).get(language, []) if re.fullmatch(r"\*\.\w+", glob)
    ]
    return "test." + str([*custom, *globs, ENDINGS.get(language.lower(), language.lower())][0])


def item_lines(lines: list[tuple[int, str]], kind: str) -> list[int]:
    """The line of each item under the key `kind`, and last the key's own, for a list on one line."""
    found, key, is_inside, indent = [], lines[0][0], False, None
    for number, line in lines:
        if re.match(r"\w+:", line):
            is_inside = line.startswith(f"{kind}:")
            key = number if is_inside else key
        elif is_inside and (item := re.match(r" *-(?=\s|$)", line)) and indent in (None, item.end()):
            found.append(number)
            indent = item.end()
    return [*found, key]


def items_in(file: Json) -> Iterator[tuple[str, str, str, int]]:
    """The rule, the kind, the code and the line of each test."""
    parts: list[list[tuple[int, str]]] = [[]]
    for number, line in enumerate(read_text(file["path"]).removeprefix("\ufeff").split("\n"), 1):
        parts += [[]] if line.startswith("---") else []
        parts[-1].append((number, line))
    texts = [part for part in parts if any(re.match(r"(--- *)?[^#\s-]", line) for _, line in part)]
    for at, test in enumerate(document for document in file["documents"] if isinstance(document, dict)):
        for kind in ("valid", "invalid") if "id" in test else ():
            lines = item_lines(texts[at], kind) if at < len(texts) else [1]
            for index, code in enumerate(test.get(kind) or []):
                yield test["id"], kind, str(code or ""), lines[min(index, len(lines) - 1)]


def unsuppressed(code: str) -> str:
    """The tester takes no notice of these comments, and a scan does."""
    return code.replace("ast-grep-ignore", "ast-grep_ignore")


def check_of(name: str, code: str, snapshot: Json) -> Json:
    report: list[Json] = [{"rule": name, "count": ">=1"}]
    if snapshot:
        labels = [(own["style"], own["start"], own["end"], own.get("message")) for own in snapshot.get("labels", [])]
        fixed = snapshot.get("fixed") and unsuppressed(snapshot["fixed"]).removeprefix("\ufeff").replace("\r\n", "\n")
        first = {"rule": name, "labels": describe_labels(code.encode(), labels), "fixed": fixed}
        report = [{key: value for key, value in first.items() if value is not None}]
    return {"report": report}


def print_tests(file: Json, ruleset: Ruleset, snapshots: dict[str, Json]) -> None:
    path, counts = file["path"], Counter[str]()
    for rule_id, kind, code, line in items_in(file):
        counts[kind] += 1
        name, rule = f"{kind}-{counts[kind]}", ruleset.rules.get(rule_id)
        if rule is None:
            emit(path, line, name=name, error=no_such_rule(rule_id, ruleset.files))
            continue
        row: Json = {"path": path_for(rule, ruleset), "source": unsuppressed(code), "check": {"exact": True}}
        if kind == "invalid":
            snapshot = snapshots.get(rule_id, {}).get(code)
            row["check"] = check_of(rule_id, code, snapshot)
            if snapshot and "fixed" not in snapshot:
                row["fix"] = {"passes": 1}
            elif "fix" in rule:
                row["fix"] = {"passes": 1, "may_change": True}
        emit(path, line, name=name, rules=[rule_id], data=True, row=row, skipped=rule.get("severity") == "off")


def main(request: Json) -> None:
    ruleset = load(request["ruleset"] or refuse("name the folder with the rules as `ruleset` in gateproof.yaml"))
    files = {file["path"]: file for file in ruleset_yaml() + request["yaml"]}
    documents = [document for file in files.values() for document in file["documents"] if isinstance(document, dict)]
    snapshots = {
        document["id"]: document["snapshots"] or {} for document in documents if {"id", "snapshots"} <= document.keys()
    }
    for path, file in files.items():
        if "error" in file and (path in request["files"] or Path(path).stem.endswith("-snapshot")):
            emit(path, 1, error=file["error"])
        elif path in request["files"]:
            print_tests(file, ruleset, snapshots)


main(json.load(sys.stdin))
