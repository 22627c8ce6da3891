"""PostToolUse: sends back an edit that leaves a debugger call."""

import json
import sys
from pathlib import Path


def main() -> int:
    path = Path(json.load(sys.stdin)["tool_input"]["file_path"])
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    calls = [number for number, line in enumerate(lines, 1) if line.strip() == "breakpoint()"]
    for number in calls:
        print(f"{path.name}:{number}: remove the debugger call", file=sys.stderr)
    return 2 if calls else 0


sys.exit(main())
