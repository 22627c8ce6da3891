"""What the wrappers and the readers share."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

Json = Any
CHOICE_FILE = ".gateproof-rules.json"


@dataclass
class Project:
    """A case's project, and what the case has chosen."""

    folder: str
    files: list[str]
    ruleset: str | None
    rules: list[str]
    options: Json
    native: Json


def projects(args: list[str]) -> list[Project]:
    """A case runs in its project, and a batch in the folder above its rows' projects."""

    def read(folder: str, files: list[str]) -> Project:
        return Project(folder, files, **json.loads(Path(folder, CHOICE_FILE).read_bytes()))

    files = [arg for arg in args if os.path.exists(arg)]
    if os.path.exists(CHOICE_FILE):
        return [read(".", files)]
    return [read(file.split("/")[0], [file]) for file in files]


def refuse(why: str) -> NoReturn:
    """Ends the command with a code that is no linter's result."""
    print(why, file=sys.stderr)
    sys.exit(70)


def refuse_flags(args: list[str], *flags: str) -> None:
    """These would take the place of the generated config."""
    for arg in args:
        if arg.split("=")[0] in flags:
            refuse(f"`{arg}` cannot stand beside the rule under test; remove it")


def run(command: list[str], cwd: str = ".") -> subprocess.CompletedProcess[bytes]:
    """Runs the tool. If a signal ends it, the same ends us."""
    ran = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    if ran.returncode < 0:
        sys.stderr.buffer.write(ran.stderr)
        sys.stderr.flush()
        os.kill(os.getpid(), -ran.returncode)
    return ran


def pass_on(ran: subprocess.CompletedProcess[bytes]) -> NoReturn:
    """Ends as the tool did."""
    sys.stdout.buffer.write(ran.stdout)
    sys.stderr.buffer.write(ran.stderr)
    sys.exit(ran.returncode)


def ruleset_yaml() -> list[Json]:
    """The ruleset's YAML files, each with its `path`, its `documents` and any `error`."""
    file = Path(__file__).with_name("ruleset.json")
    return list(json.loads(file.read_bytes())) if file.exists() else []


def no_such_rule(rule: str, files: list[Json]) -> str:
    broken = "".join(f"; {file['path']} cannot be read: {file['error']}" for file in files if "error" in file)
    return f"the ruleset has no rule `{rule}`{broken}"


def read_text(path: str | Path) -> str:
    """With its line endings as they are."""
    return Path(path).read_bytes().decode()


def emit(file: str | Path, line: int, **keys: Json) -> None:
    """Prints one native test."""
    print(json.dumps({"file": str(file), "line": line, **keys}, default=str))
