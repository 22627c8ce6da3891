echo '{"additionalContext": "Use tabs."}'
