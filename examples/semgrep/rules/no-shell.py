import shlex
import subprocess

# ruleid: no-shell
subprocess.run("ls -l", shell=True)
# ok: no-shell
subprocess.run(["ls", "-l"])
