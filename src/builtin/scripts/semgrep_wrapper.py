"""Runs semgrep with each project's rules confined to that project."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from choice import CHOICE_FILE, Json, Project, no_such_rule, pass_on, projects, refuse, refuse_flags, ruleset_yaml, run
from semgrep_rules import is_rule_file, rules_in


@dataclass
class Scan:
    """One start of semgrep."""

    cwd: str
    is_native: bool
    rules: dict[str, Json] = field(default_factory=dict)
    folders: dict[str, list[str]] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)

    def takes(self, rules: list[Json]) -> bool:
        return all(self.rules.get(rule["id"], rule) == rule for rule in rules)

    def add(self, project: Project, rules: list[Json]) -> None:
        self.files += [os.path.relpath(file, self.cwd) for file in project.files]
        for rule in rules:
            self.rules[rule["id"]] = rule
            if project.folder != self.cwd:
                self.folders.setdefault(rule["id"], []).append(project.folder)

    def config(self) -> Json:
        scopes = {name: {"paths": {"include": folders}} for name, folders in self.folders.items()}
        return {"rules": [{**rule, **scopes.get(name, {})} for name, rule in self.rules.items()]}


def chosen(project: Project, files: list[Json], rules: list[Json]) -> list[Json]:
    if project.native:
        # Like `semgrep --test`, whatever the test file is called.
        return [{key: value for key, value in rule.items() if key != "paths"} for rule in project.native]
    if project.rules:
        rules = [rule for rule in rules if rule["id"] == project.rules[0]] or refuse(
            no_such_rule(project.rules[0], files)
        )
    else:
        for file in files:
            if (
                "error" in file
                and is_rule_file(Path(file["path"]))
                and re.search(rb"(?m)^rules:", Path(file["path"]).read_bytes())
            ):
                refuse(f"{file['path']} cannot be read: {file['error']}")
    names = [rule["id"] for rule in rules]
    for name in {name for name in names if names.count(name) > 1}:
        refuse(f"the ruleset has several rules `{name}`; name a smaller folder as the ruleset")
    return rules or refuse("the ruleset has no rules")


def plan(all_projects: list[Project]) -> list[Scan]:
    files = ruleset_yaml()
    known = [rule for file in files for rule in rules_in(file)]
    scans: list[Scan] = []
    for project in all_projects:
        rules = chosen(project, files, known)
        # A rule's own `paths` start at the root of the project.
        place = project.folder if any("paths" in rule for rule in rules) else ".", bool(project.native)
        scan = next((scan for scan in scans if (scan.cwd, scan.is_native) == place and scan.takes(rules)), None)
        if scan is None:
            scan = Scan(*place)
            scans.append(scan)
        scan.add(project, rules)
    return scans


def main(program: str, args: list[str]) -> int:
    refuse_flags(args, "--config", "-c", "-f")
    all_projects = projects(args)
    given = {file for project in all_projects for file in project.files}
    flags = [arg for arg in args if arg not in given]
    report: Json = {"results": [], "errors": [], "paths": {"scanned": []}}
    config, code = Path(tempfile.gettempdir(), "rules.json"), 0
    for scan in plan(all_projects):
        config.write_text(json.dumps(scan.config()))
        own_flags = ["--scan-unknown-extensions"] if scan.is_native else ["--exclude", CHOICE_FILE]
        ran = run([program, *flags, *own_flags, "--config", str(config), *scan.files], scan.cwd)
        if ran.returncode > 1 or not ran.stdout.startswith(b"{"):
            pass_on(ran)
        sys.stderr.buffer.write(ran.stderr)
        own, code = json.loads(ran.stdout), max(code, ran.returncode)
        for key in ("results", "errors"):
            for record in own[key]:
                if "path" in record:
                    record["path"] = os.path.normpath(os.path.join(scan.cwd, record["path"]))
            report[key] += own[key]
        report["paths"]["scanned"] += [
            os.path.normpath(os.path.join(scan.cwd, path)) for path in own["paths"]["scanned"]
        ]
    print(json.dumps(report))
    return code


sys.exit(main(sys.argv[1], sys.argv[2:]))
