"""Stop: keeps the agent going while a conflict marker is left."""

import json
import os
import sys
from pathlib import Path


def main() -> None:
    # Blocking again and again would never let the agent stop.
    if json.load(sys.stdin)["stop_hook_active"]:
        return
    root = Path(os.environ["CLAUDE_PROJECT_DIR"])
    files = (path for path in sorted(root.rglob("*")) if path.is_file() and ".git" not in path.parts)
    marked = [str(path.relative_to(root)) for path in files if b"<" * 7 + b" " in path.read_bytes()]
    if marked:
        print(json.dumps({"decision": "block", "reason": f"Resolve the conflict in {', '.join(marked)}."}))


main()
