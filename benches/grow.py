"""What a grown variant costs, beside the tool's bare work on as many files."""

import json
import statistics
from dataclasses import dataclass

from timing import Command, fresh, gateproof, installed, measure, write

VARIANTS = 10_000
PAIRS = 3


@dataclass
class Tool:
    name: str
    ending: str
    config: dict[str, str]
    # `#` stands for a number. The tool is right on every variant of these.
    seeds: list[str]
    check: str
    fix: str


RUFF = Tool(
    "ruff",
    "py",
    {"ruff.toml": "lint.select = ['F', 'C4', 'PLR']\n"},
    ["print(f'text #', end='')\n", "import os\n\nprint(#)\n", "x = 1\nprint(x is 'a#')\n"],
    "check --no-cache --output-format json .",
    "check --no-cache --fix .",
)
BIOME_RULES = {"style": {"useConst": "error"}, "complexity": {"noAdjacentSpacesInRegex": "error"}}
BIOME = Tool(
    "biome",
    "js",
    {"biome.json": json.dumps({"linter": {"rules": {"recommended": False, **BIOME_RULES}}})},
    ["let count = #;\nuse(count);\n", "use(/a  b#/, flag);\n"],
    "lint --reporter=json --max-diagnostics=none .",
    "lint --write .",
)


def files(tool: Tool, count: int) -> dict[str, str]:
    seeds = tool.seeds
    return {f"s{n}.{tool.ending}": seeds[n % len(seeds)].replace("#", str(n)) for n in range(count)}


def growing(tool: Tool, variants: int) -> Command:
    folder = fresh(f"grow-{tool.name}-{variants}")
    write(folder, tool.config | files(tool, variants // 50))
    flags: Command = ["--target", tool.name, "--bin", installed(tool.name) / tool.name, "--with", folder / next(iter(tool.config))]
    return [*gateproof(folder, "sweep"), *flags, "--grow", "--max-variants", str(variants), "--json", folder.with_suffix(".json")]


def bare(tool: Tool) -> Command:
    """One check and one fix, of files that are written anew each time."""
    folder = fresh(f"bare-{tool.name}")
    write(folder, tool.config | files(tool, VARIANTS))
    program = installed(tool.name) / tool.name
    return ["sh", "-c", f'cd "$0"; "$1" {tool.check}; "$1" {tool.fix}; true', folder, program]


def grow() -> None:
    for tool in (RUFF, BIOME):
        command = growing(tool, VARIANTS)
        pairs = [(measure(command), measure(bare(tool))) for _ in range(PAIRS)]
        with open(command[-1]) as report:
            assert json.load(report)["variants"]["tried"] == VARIANTS
        cost = statistics.median(own.cpu_seconds for own, _ in pairs) * 1000 / VARIANTS
        ratio = statistics.median(own.cpu_seconds / other.cpu_seconds for own, other in pairs)
        print(f"{f'a variant with {tool.name}: ms of CPU':<46}{cost:6.2f}  ({ratio:.1f} times the bare tool)", flush=True)
    few, many = (measure(growing(RUFF, variants)).peak_mib for variants in (VARIANTS, 10 * VARIANTS))
    print(f"{'100,000 variants / 10,000: peak memory':<46}{many / few:6.2f}  ({many:.0f} MiB)", flush=True)
