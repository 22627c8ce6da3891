echo '{"continue":false,"stopReason":"Not here."}'
