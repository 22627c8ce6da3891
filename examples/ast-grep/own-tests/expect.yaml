native: ../rule-tests/*.yml
