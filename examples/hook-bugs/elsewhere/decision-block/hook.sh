echo '{"decision":"block","reason":"Not here."}'
