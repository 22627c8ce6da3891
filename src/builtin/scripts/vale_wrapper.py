"""Runs Vale with a config that leaves only each project's rule on. With `--list`, it lists a ruleset's rules."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from choice import Json, Project, pass_on, projects, refuse, refuse_flags, run

CONFIGS = [".vale.ini", "_vale.ini", "vale.ini", ".vale", "_vale"]
BUILT_IN = ["Vale.Avoid", "Vale.Repetition", "Vale.Spelling", "Vale.Terms"]
STYLES_PATH = re.compile(r"(?m)^\s*StylesPath\s*=\s*(.*?)\s*$")


def styles_in(ruleset: Path) -> list[Path]:
    """A ruleset is one style, or a folder of them."""
    folders = [ruleset] if any(ruleset.glob("*.yml")) else sorted(ruleset.glob("[!.]*/"))
    return [folder for folder in folders if any(folder.glob("*.yml"))]


def rules_of(styles: list[Path]) -> list[str]:
    return [f"{style.name}.{rule.stem}" for style in styles for rule in sorted(style.glob("*.yml"))]


def chosen(project: Project, styles: list[Path]) -> list[str]:
    known = rules_of(styles)
    if not project.rules:
        return known or refuse("the ruleset has no rules")
    rule = project.rules[0]
    return [name for name in known + BUILT_IN if rule in (name, name.split(".", 1)[1])][:1] or refuse(
        f"Vale has no rule `{rule}`"
    )


def main(program: str, args: list[str]) -> int:
    refuse_flags(args, "--config", "--filter")
    all_projects = projects(args)
    own = next((Path(name).read_text("utf-8-sig") for name in CONFIGS if os.path.isfile(name)), "")
    written = STYLES_PATH.search(own)
    root = all_projects[0].ruleset or (written and written[1])
    styles = styles_in(Path(root).resolve()) if root else []
    head = f"StylesPath = {styles[0].parent}\n" if styles else ""

    # An own config switches rules on as it likes, so each rule then needs a start with a filter.
    starts: dict[str, list[Project]] = {}
    for project in all_projects:
        starts.setdefault(chosen(project, styles)[0] if own and project.rules else "", []).append(project)
    given = {file for project in all_projects for file in project.files}
    config, code = Path(tempfile.gettempdir(), "vale.ini"), 0
    report: Json = {}
    for only, alike in starts.items():
        text = head + (STYLES_PATH.sub("", own) if own else "MinAlertLevel = suggestion\n")
        if only:
            text = "MinAlertLevel = suggestion\n" + re.sub(r"(?m)^\s*MinAlertLevel\b.*", "", text)
        for project in (project for project in alike if project.rules or not own):
            text += "\n[**]\n" if project.folder == "." else f"\n[{project.folder}/**]\n"
            text += "".join(f"{rule} = YES\n" for rule in chosen(project, styles))
        config.write_text(text, "utf-8")
        flags = [
            f"--config={config}",
            *([f'--filter=.Name=="{only}"'] if only else []),
            *(arg for arg in args if arg not in given),
        ]
        ran = run([program, *flags, *(file for project in alike for file in project.files)])
        if ran.returncode > 1 or not ran.stdout.startswith(b"{"):
            pass_on(ran)
        sys.stderr.buffer.write(ran.stderr)
        report.update(json.loads(ran.stdout))
        code = max(code, ran.returncode)

    # A rule is called as its case calls it.
    names = {project.folder: project.rules for project in all_projects}
    for file, alerts in report.items():
        for alert in alerts:
            alert["Check"] = next(
                (
                    rule
                    for rule in names.get(file.split("/")[0], names.get(".", []))
                    if alert["Check"].endswith(f".{rule}")
                ),
                alert["Check"],
            )
    print(json.dumps(report))
    return code


if sys.argv[1] == "--list":
    print(json.dumps([[rule, rule.split(".", 1)[1]] for rule in rules_of(styles_in(Path(sys.argv[2])))]))
else:
    sys.exit(main(sys.argv[1], sys.argv[2:]))
