"""Before a shell command: denies a forced push, and asks before a recursive rm.

It holds in Claude Code, Codex, Gemini CLI and Copilot CLI, and in each spelling that the suite tries.
"""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from typing import Any

WRAPPERS = {"env", "timeout", "sudo", "nohup", "command"}
PUSH = "Do not force a push; use --force-with-lease instead"
REMOVAL = "This removes a whole folder"


def commands(script: str) -> Iterator[list[str]]:
    """Yields each simple command, from its program on."""
    lexer = shlex.shlex(script.replace("\\\n", ""), posix=True, punctuation_chars="();|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    words: list[str] = []
    for token in [*lexer, ";"]:
        if token.strip("();|&\n"):
            words.append(token)
            continue
        while words and (words[0] in WRAPPERS or re.match(r"\d+$|\w+=", words[0])):
            del words[0]
        if words[:1] == ["eval"] or words[1:2] == ["-c"] and words[0].endswith("sh"):
            yield from commands(" ".join(word for word in words[1:] if word != "-c"))
        elif words:
            yield [os.path.basename(words[0]), *words[1:]]
        words = []


def has_flag(words: list[str], letters: str, long: str) -> bool:
    return any(word == long or re.match(rf"-[a-zA-Z]*[{letters}]", word) for word in words)


def answer(ruling: str, reason: str) -> dict[str, Any]:
    nested = {"hookEventName": "PreToolUse", "permissionDecision": ruling, "permissionDecisionReason": reason}
    # Gemini CLI reads the top level only, and Copilot CLI the nested part.
    top = {"decision": "block", "reason": reason} if ruling == "deny" else {}
    return top | {"hookSpecificOutput": nested}


def main() -> None:
    payload = json.load(sys.stdin)
    found = list(commands(payload["tool_input"]["command"]))
    # Codex runs a command that a hook asks about, and Gemini CLI does not hear the question.
    can_ask = "turn_id" not in payload and payload["hook_event_name"] == "PreToolUse"
    if any(words[0] == "git" and "push" in words and has_flag(words, "f", "--force") for words in found):
        print(json.dumps(answer("deny", PUSH)))
    elif any(words[0] == "rm" and has_flag(words, "rR", "--recursive") for words in found):
        print(json.dumps(answer("ask" if can_ask else "deny", REMOVAL)))


main()
