"""Runs the cases of a JSON file through SQLFluff's own tester, in one process."""

import json
import sys
from pathlib import Path

from sqlfluff.utils.testing.rules import RuleTestCase, rules__test_helper

for case in json.loads(Path(sys.argv[1]).read_text()):
    rules__test_helper(RuleTestCase(**case))
