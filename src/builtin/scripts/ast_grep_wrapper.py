"""Runs ast-grep with each project's rules confined to that project."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from ast_grep_rules import Ruleset, describe_labels, load
from choice import Json, Project, no_such_rule, pass_on, projects, refuse, refuse_flags, run


def below(folder: str, glob: Json) -> Json:
    """A glob of a rule, as it reads from where ast-grep starts."""
    if isinstance(glob, dict):
        return {**glob, "glob": below(folder, glob["glob"])}
    return glob if folder == "." else f"{folder}/{glob}"


def scoped_rules(ruleset: Ruleset, all_projects: list[Project]) -> list[Json]:
    rules: dict[str, Json] = {}
    for project in all_projects:
        if not project.rules:
            for file in ruleset.files:
                if "error" in file:
                    refuse(f"{file['path']} cannot be read: {file['error']}")
        for name in project.rules or ruleset.rules or refuse("the ruleset has no rules"):
            rule = ruleset.rules.get(name) or refuse(no_such_rule(name, ruleset.files))
            scoped = rules.setdefault(name, {**rule, "files": [], "ignores": []})
            # Like `ast-grep test`, a native test takes no notice of a rule's paths.
            paths = {} if project.native else rule
            scoped["files"] += [below(project.folder, glob) for glob in paths.get("files", ["**"])]
            scoped["ignores"] += [below(project.folder, glob) for glob in paths.get("ignores", [])]
            if project.rules and rule.get("severity") == "off":
                scoped["severity"] = "error"
    return list(rules.values())


def write_config(ruleset: Ruleset, rules: list[Json]) -> Path:
    folder = Path(tempfile.gettempdir(), "ast-grep")
    (folder / "rules").mkdir(parents=True, exist_ok=True)
    (folder / "rules/all.yml").write_bytes(
        "\n---\n".join(json.dumps(rule, ensure_ascii=False) for rule in rules).encode()
    )
    config = {**ruleset.config, "ruleDirs": ["rules"], "testConfigs": []}
    config["utilDirs"] = [
        str(ruleset.root / own) for own in config.get("utilDirs", []) if (ruleset.root / own).exists()
    ]
    for language in config.get("customLanguages", {}).values():
        if isinstance(language.get("libraryPath"), str):
            language["libraryPath"] = str(ruleset.root / language["libraryPath"])
    (folder / "sgconfig.yml").write_text(json.dumps(config))
    return folder / "sgconfig.yml"


def place(finding: Json) -> tuple[int, int, str]:
    """In the order of a walk through the tree. ast-grep's own order changes from run to run."""
    offsets = finding["range"]["byteOffset"]
    return offsets["start"], -offsets["end"], finding["ruleId"]


def add_snapshots(findings: list[Json], files: set[str]) -> None:
    """Gives the first finding of each native test what a snapshot records of it."""
    for finding in findings:
        if finding["file"] in files:
            files.remove(finding["file"])
            text = Path(finding["file"]).read_bytes()
            written = finding.get("labels", [])
            # Older versions print only the secondary labels, and no styles.
            if not any("style" in label for label in written):
                written = [{"style": "primary", "range": finding["range"]}, *written]
            labels = [
                (own.get("style", "secondary"), *own["range"]["byteOffset"].values(), own.get("message"))
                for own in written
            ]
            finding["firstLabels"] = describe_labels(text, labels)
            if "replacement" in finding:
                # The tester replaces just the match, even for a fix that reaches further.
                edit = finding["range"]["byteOffset"]
                fixed = text[: edit["start"]].decode() + finding["replacement"] + text[edit["end"] :].decode()
                finding["firstFixed"] = fixed.removeprefix("\ufeff").replace("\r\n", "\n")


def main(program: str, args: list[str]) -> None:
    refuse_flags(args, "--config", "-c", "--rule", "-r", "--inline-rules")
    all_projects = projects(args)
    ruleset = load(all_projects[0].ruleset or refuse("name the folder with the rules as `ruleset` in gateproof.yaml"))
    ran = run([program, *args, "--config", str(write_config(ruleset, scoped_rules(ruleset, all_projects)))])
    native = {os.path.normpath(file) for project in all_projects if project.native for file in project.files}
    if ran.stdout.startswith(b"["):
        findings = sorted(json.loads(ran.stdout), key=place)
        add_snapshots(findings, native)
        ran.stdout = json.dumps(findings).encode()
    # A line for each rule of a batch would be copied to each of its rows.
    ran.stderr = re.sub(rb"(?m)^sg: (summary|entity\|rule)\|.*\n", b"", ran.stderr)
    # A file in which a language is embedded has a line for each, and one with a rule is enough.
    for file in set(re.findall(rb"(?m)^sg: entity\|file\|(.+): language=\w+,appliedRuleCount=[1-9]", ran.stderr)):
        ran.stderr = re.sub(rb"(?m)^sg: entity\|file\|" + re.escape(file) + rb": .*\n", b"", ran.stderr)
    pass_on(ran)


main(sys.argv[1], sys.argv[2:])
