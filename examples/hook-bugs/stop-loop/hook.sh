echo '{"decision": "block", "reason": "Run the tests."}'
