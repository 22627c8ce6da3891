"""Runs a script with the Python in which a program is installed: `python_of.py SCRIPT PROGRAM ARGS...`."""

import os
import sys
from pathlib import Path

program = Path(sys.argv[2]).resolve()
with program.open("rb") as file:
    first_line = file.readline(4096).decode(errors="replace").removeprefix("#!").strip()
named = [Path(first_line)] if "python" in first_line else []
python = next((str(path) for path in (*named, program.with_name("python")) if path.is_file()), sys.executable)
os.execv(python, [python, "-B", *sys.argv[1:]])
