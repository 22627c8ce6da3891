"""What a policy's rows and a sweep of past calls cost."""

import json

from timing import ROOT, Command, compare, fresh, gateproof, installed, measure, write

SETTINGS = {"permissions": {"allow": ["Bash(make *)"], "deny": ["Bash(rm *)"]}}
GUARD = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "! grep -q 'rm ' || { echo No. >&2; exit 2; }"}]}]}}


def table(rows: int) -> Command:
    folder = fresh(f"policy-{rows}")
    lists = {"runs": [f"make {n}" for n in range(0, rows, 2)], "refused": [f"rm {n}" for n in range(1, rows, 2)]}
    write(folder, {"gateproof.yaml": "version: 1\n"})
    write(folder / "table", {"expect.yaml": json.dumps({"policy": lists})})
    write(folder / "table/.claude", {"settings.json": json.dumps(SETTINGS)})
    return [ROOT / ".ci/offline", *gateproof(folder), "--agent", installed("claude") / "claude"]


def past_calls(calls: int) -> Command:
    """Each call comes with 10 KB of output, as in a real transcript."""
    folder = fresh(f"calls-{calls}")
    write(folder / "plugin/hooks", {"hooks.json": json.dumps(GUARD)})
    result = json.dumps({"type": "user", "message": {"content": "output " * 1500}})
    with (folder / "past.jsonl").open("w") as transcript:
        for n in range(calls):
            use = {"type": "tool_use", "name": "Bash", "input": {"command": f"{'make' if n % 50 else 'rm'} {n}"}}
            print(json.dumps({"type": "assistant", "message": {"content": [use]}}), result, sep="\n", file=transcript)
    return [*gateproof(folder / "past.jsonl", "sweep"), "--calls", "--plugin", folder / "plugin", "--suite", folder]


def policy() -> None:
    compare("100 policy rows / 1", table(100), table(1), 5)
    few, many = (measure(past_calls(calls)).peak_mib for calls in (1000, 10_000))
    print(f"{'10,000 past calls / 1,000: peak memory':<46}{many / few:6.2f}  ({many:.0f} MiB)", flush=True)
