"""Runs the test files that match a glob through SQLFluff's own tester, in one process."""

import sys

from sqlfluff.utils.testing.rules import load_test_cases

for case in load_test_cases(sys.argv[1])[1]:
    case.evaluate()
