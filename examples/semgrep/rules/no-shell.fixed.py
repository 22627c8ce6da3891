import shlex
import subprocess

# ruleid: no-shell
subprocess.run(shlex.split("ls -l"))
# ok: no-shell
subprocess.run(["ls", "-l"])
