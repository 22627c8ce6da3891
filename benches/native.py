"""What native tables cost beside the tools' own testers."""

import json
from dataclasses import asdict
from pathlib import Path

from tables import sql_cases
from timing import ROOT, Command, compare, fresh, gateproof, installed, write

ROWS = 600
RULES = 20

ESLINT_RULE = """module.exports = {
  meta: {fixable: "code", messages: {old: "Use {{name}}."}, schema: []},
  create: (context) => ({
    "Identifier[name='old#']": (node) =>
      context.report({node, messageId: "old", data: {name: "new#"}, fix: (fixer) => fixer.replaceText(node, "new#")}),
  }),
};
"""

SEMGREP_RULE = """rules:
  - id: no-old-#
    languages: [python]
    severity: ERROR
    message: Use new_#.
    pattern: old_#(...)
"""


def suite(folder: Path, tool: str, tests: str, *, has_ruleset: bool = True) -> Command:
    write(folder / "cases", {"gateproof.yaml": f"target: {tool}\n" + "ruleset: ..\n" * has_ruleset})
    write(folder / "cases/own", {"expect.yaml": f"native: ../../{tests}\n"})
    return [*gateproof(folder / "cases"), "--bin", installed(tool) / tool]


def rule_tester() -> tuple[Command, Command]:
    """Under plain Node, which is the cheapest way to run RuleTester."""
    folder = fresh("native-eslint")
    for rule in range(RULES):
        each = range(ROWS // RULES // 2)
        error = {"messageId": "old", "line": 1}
        tests = {
            "valid": [f"use(new{rule}, {row});" for row in each],
            "invalid": [
                {"code": f"use(old{rule}, {row});", "errors": [error], "output": f"use(new{rule}, {row});"}
                for row in each
            ],
        }
        run = f'new (require("eslint").RuleTester)().run("r{rule}", require("../rules/r{rule}.js"), {json.dumps(tests, indent=2)});'
        write(folder / "rules", {f"r{rule}.js": ESLINT_RULE.replace("#", str(rule))})
        write(folder / "tests", {f"r{rule}.js": run})
    write(folder, {"all.js": "".join(f'require("./tests/r{rule}.js");\n' for rule in range(RULES))})
    (folder / "node_modules").symlink_to(installed("eslint").parent / "node_modules")
    return suite(folder, "eslint", "tests/*.js"), ["node", folder / "all.js"]


def sqlfluff_tester() -> tuple[Command, Command]:
    folder = fresh("native-sqlfluff")
    files: dict[str, dict[str, object]] = {}
    for index, case in enumerate(sql_cases(ROWS)):
        keys = {key: value for key, value in asdict(case).items() if value and key != "rule"}
        files.setdefault(f"{case.rule}.yml", {"rule": case.rule})[f"test_{index}"] = keys
    write(folder / "tests", {name: json.dumps(tests, indent=2) for name, tests in files.items()})
    own: Command = [installed("sqlfluff") / "python", ROOT / "benches/sqlfluff_native.py", folder / "tests/*.yml"]
    return suite(folder, "sqlfluff", "tests/*.yml", has_ruleset=False), own


def semgrep_tester() -> tuple[Command, Command]:
    folder = fresh("native-semgrep")
    for rule in range(ROWS):
        test = f"# ruleid: no-old-{rule}\nold_{rule}(1)\n# ok: no-old-{rule}\nnew_{rule}(1)\n"
        write(folder / "rules", {f"r{rule}.yaml": SEMGREP_RULE.replace("#", str(rule)), f"r{rule}.py": test})
    programs = installed("semgrep")
    settings = [
        f"HOME={folder}",
        f"PATH={programs}:/usr/bin:/bin",
        "SEMGREP_SEND_METRICS=off",
        "SEMGREP_ENABLE_VERSION_CHECK=0",
    ]
    return suite(folder, "semgrep", "rules"), ["env", *settings, "semgrep", "--test", folder / "rules"]


def native() -> None:
    compare(f"{ROWS} rows / RuleTester, CPU", *rule_tester(), 7, cpu=True)
    compare(f"{ROWS} rows / SQLFluff's tester, CPU", *sqlfluff_tester(), 3, cpu=True)
    compare(f"{ROWS} rows / semgrep --test, CPU", *semgrep_tester(), 2, cpu=True)
