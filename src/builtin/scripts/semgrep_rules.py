"""Finds semgrep's rules among YAML files. As a program, it lists those of the ruleset."""

from __future__ import annotations

import json
from pathlib import Path

from choice import Json, ruleset_yaml


def is_rule_file(path: Path) -> bool:
    return path.suffix in (".yaml", ".yml") and not {".test", ".fixed"} & set(path.suffixes)


def rules_in(file: Json) -> list[Json]:
    documents = file["documents"] if is_rule_file(Path(file["path"])) else []
    lists = [document.get("rules") for document in documents if isinstance(document, dict)]
    return [
        rule for rules in lists if isinstance(rules, list) for rule in rules if isinstance(rule, dict) and "id" in rule
    ]


if __name__ == "__main__":
    print(json.dumps([[rule["id"]] for file in ruleset_yaml() for rule in rules_in(file)]))
