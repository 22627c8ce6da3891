echo '{"hookSpecificOutput": {"additionalContext": "Use tabs."}}'
