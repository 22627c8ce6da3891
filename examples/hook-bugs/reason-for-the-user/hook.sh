echo '{"systemMessage": "No recursive removal.", "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
