"""Times gateproof against other runners doing the same work. See docs/performance.md.

    python3 benches/run.py [speed] [containment] [scale] [flood] [red] [tables] [native] [sweep] [grow] [policy]

Every figure is a ratio of two commands that run in alternating pairs, since a time on its own
says more about the machine than about the program.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from containment import compare_containment, uncontained
from grow import grow
from native import native
from policy import policy
from sweep import sweep
from tables import tables
from timing import JOBS, ROOT, TEMP, WORK, Command, compare, fresh, gateproof, installed, measure, write

FINDING = {"rule": "R1", "line": 1, "quote": "teh", "fails": True}
FILES = {"doc.md": "teh end\n", "fixed.md": "the end\n", "report.json": json.dumps({"findings": [FINDING]}) + "\n"}
SUITE = """target:
  check:
    command: [cat, report.json]
    report:
      format: json
      findings: $.findings[*]
      fields: {rule: $.rule, line: $.line, quote: $.quote, fails: $.fails}
  fix:
    command: [cp, fixed.md, doc.md]
"""
TRYCMD_MANIFEST = '[package]\nname = "runner"\nedition = "2024"\n[dependencies]\ntrycmd = "=1.2.1"\n[workspace]\n'
TRYCMD_MAIN = """fn main() {
    let cases = std::env::args().nth(1).unwrap();
    let bins = ["cat", "cp"].map(|name| (name, std::path::Path::new("/usr/bin").join(name)));
    trycmd::TestCases::new().register_bins(bins).case(format!("{cases}/*.trycmd"));
}
"""

# What gateproof gives every gate. A program takes longer to start in it than in no locale at all.
PLAIN = "ADDRESS COLLATE IDENTIFICATION MEASUREMENT MESSAGES MONETARY NAME NUMERIC PAPER TELEPHONE TIME"
OUR_LOCALE = ["LANG=C.UTF-8", *(f"LC_{category}=C" for category in PLAIN.split())]

def expect(findings: list[dict[str, object]]) -> str:
    report = "".join(f"            - {{rule: R1, line: {finding['line']}, quote: teh}}\n" for finding in findings)
    return (
        "stages:\n  - files:\n      - path: doc.md\n        check:\n"
        f"          failing: {len(findings)}\n          report:\n{report}"
        "        fix:\n          after: |\n            the end\n"
    )


def suite(cases: int = 1, findings: int = 1, files: int = 0) -> Path:
    folder = fresh(f"suite-{cases}-{findings}-{files}")
    found: list[dict[str, object]] = [FINDING | {"line": line + 1} for line in range(findings)]
    project = FILES | {"report.json": json.dumps({"findings": found}) + "\n", "expect.yaml": expect(found)}
    write(folder, {"gateproof.yaml": SUITE})
    for index in range(cases):
        write(folder / f"case-{index:05}", project | {f"file-{n}.md": "text\n" for n in range(files)})
    return folder


def floor(cases: Path) -> Command:
    subprocess.run(["rustc", "-O", "--edition", "2024", ROOT / "benches/floor.rs", "-o", WORK / "floor"], check=True)
    return [WORK / "floor", cases, TEMP, JOBS]


def trycmd(cases: int) -> Command:
    write(WORK / "trycmd", {"Cargo.toml": TRYCMD_MANIFEST})
    write(WORK / "trycmd/src", {"main.rs": TRYCMD_MAIN})
    subprocess.run(["cargo", "build", "--quiet", "--release", "--target-dir", "target"], cwd=WORK / "trycmd", check=True)
    folder = fresh("trycmd-cases")
    script = f"```\n$ cat report.json\n{FILES['report.json']}\n" + "$ cp fixed.md doc.md\n\n" * 2 + "```\n"
    for index in range(cases):
        write(folder, {f"{index}.trycmd": script})
        write(folder / f"{index}.in", FILES)
        write(folder / f"{index}.out", {"doc.md": FILES["fixed.md"]})
    return [WORK / "trycmd/target/release/runner", folder]


def lit(cases: int) -> Command:
    folder = fresh("lit-cases")
    write(folder, {"lit.cfg": "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n"})
    # By their bare names, `cat` and `diff` would be lit's own, each of which starts a Python.
    steps = [
        "rm -rf %t && mkdir %t && cd %t && cp %S/report.json %S/fixed.md %S/doc.md .",
        "/usr/bin/cat report.json > out && cmp out %S/report.json",
        "cp fixed.md doc.md && cp fixed.md doc.md && cmp doc.md %S/fixed.md",
    ]
    for index in range(cases):
        write(folder / str(index), FILES | {"case.test": "".join(f"RUN: {step}\n" for step in steps)})
    return [installed("lit") / "lit", "--quiet", "-j", JOBS, folder]


def speed() -> None:
    thousand, one = suite(cases=1000), suite()
    ours, least, peer = gateproof(thousand), floor(thousand), trycmd(1000)
    compare("1,000 cases: gateproof / floor", ours, least, 21)
    compare("1,000 cases: not contained / floor", gateproof(uncontained(thousand)), least, 21)
    compare("1,000 cases: floor in our locale / floor", [*least, *OUR_LOCALE], least, 21)
    compare("1,000 cases: gateproof / trycmd, same locale", ours, ["env", *OUR_LOCALE, *peer], 21)
    compare("1,000 cases: gateproof / trycmd, no locale", ours, peer, 21)
    compare("1,000 cases: gateproof / lit", ours, lit(1000), 5)
    compare("1 case: gateproof / floor", gateproof(one), floor(one), 101)


def containment() -> None:
    compare_containment(suite(cases=1000))


def scale() -> None:
    large = gateproof(suite(cases=10_000))
    usage = compare("10,000 cases / 1,000", large, gateproof(suite(cases=1000)), 3)
    print(f"{'10,000 cases: peak MiB':<46}{usage.peak_mib:6.0f}", flush=True)
    compare("10,000 findings / 1,000", gateproof(suite(findings=10_000)), gateproof(suite(findings=1000)), 7)
    compare("10,000 fixture files / 1,000", gateproof(suite(files=10_000)), gateproof(suite(files=1000)), 5)


def flood() -> None:
    cases = suite()
    write(cases, {"gateproof.yaml": SUITE.replace("[cat, report.json]", "[head, -c, 1000000000, /dev/zero]")})
    print(f"{'1 GB of output: peak MiB':<46}{measure(gateproof(cases), exit_code=1).peak_mib:6.0f}", flush=True)


def red() -> None:
    cases = suite(cases=300)
    write(cases, {"gateproof.yaml": SUITE.replace("[cat, report.json]", "[cat, noise.txt]")})
    for case in cases.glob("case-*"):
        write(case, {"noise.txt": f"<{case.name}> & more\n" * 15_000})
    files = {flag: WORK / f"red{flag}" for flag in ("--junit", "--html", "--markdown")}
    flags = [str(part) for pair in files.items() for part in pair]
    print(f"{'300 red cases of 300 KB: peak MiB':<46}{measure([*gateproof(cases), *flags], exit_code=1).peak_mib:6.0f}")
    for flag, file in files.items():
        print(f"{'  MiB of ' + flag:<46}{file.stat().st_size / 2**20:6.1f}", flush=True)


def main() -> None:
    every = (speed, containment, scale, flood, red, tables, native, sweep, grow, policy)
    parts: dict[str, Callable[[], None]] = {part.__name__: part for part in every}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown part {', '.join(unknown)}: choose from {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()


main()
