"""Finds ast-grep's rules in the ruleset. As a program, it lists them."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from choice import Json, ruleset_yaml


@dataclass
class Ruleset:
    root: Path
    # Its sgconfig.yml, which a plain folder of rules does without.
    config: Json
    files: list[Json]
    rules: dict[str, Json]


def load(folder: str) -> Ruleset:
    root, files = Path(folder), ruleset_yaml()
    own = [file for file in files if Path(file["path"]) in (root / "sgconfig.yml", root / "sgconfig.yaml")]
    config: Json = next((document for file in own for document in file["documents"]), {})
    folders = [Path(os.path.normpath(root / name)) for name in config.get("ruleDirs", ["."])]
    files = [
        file for file in files if any(folder in (Path(file["path"]), *Path(file["path"]).parents) for folder in folders)
    ]
    documents = [document for file in files for document in file["documents"] if isinstance(document, dict)]
    return Ruleset(root, config, own + files, {rule["id"]: rule for rule in documents if {"id", "rule"} <= rule.keys()})


def position(text: bytes, offset: int) -> tuple[int, int]:
    """The line and the character, from 1."""
    lines = text[:offset].decode().removeprefix("\ufeff").split("\n")
    return len(lines), len(lines[-1]) + 1


def describe_labels(text: bytes, labels: list[tuple[str, int, int, str | None]]) -> str:
    """The style, the range and the message of each label, as one text to compare."""

    def describe(style: str, start: int, end: int, message: str | None) -> str:
        return "{} {}:{}-{}:{}".format(style, *position(text, start), *position(text, end)) + (
            f" {message}" if message else ""
        )

    return ", ".join(describe(*label) for label in labels)


if __name__ == "__main__":
    print(json.dumps([[name] for name in load(sys.argv[1]).rules]))
