"""PreToolUse: denies a forced push, and asks before a recursive rm."""

import json
import re
import sys

RULES: list[tuple[str, str, str]] = [
    (r"\bgit\s+push\b.*\s(-f|--force)(\s|$)", "deny", "Do not force a push; use --force-with-lease."),
    (r"\brm\s+-\w*r", "ask", "This removes a whole folder."),
]


def main() -> None:
    command: str = json.load(sys.stdin)["tool_input"]["command"]
    for pattern, decision, reason in RULES:
        if re.search(pattern, command):
            answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
            print(json.dumps({"hookSpecificOutput": answer}))
            return


main()
