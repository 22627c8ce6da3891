"""Measures commands in pairs, and makes the folders that they work on."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
TEMP = Path(os.environ.get("TMPDIR", "/tmp"))
JOBS = "2"

Command = list[str | Path]


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def write(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return WORK / name


def installed(tool: str) -> Path:
    """The folder of a pinned tool's programs."""
    done = subprocess.run([ROOT / "examples/install.sh", tool], check=True, stdout=subprocess.PIPE, text=True)
    return Path(done.stdout.strip())


def gateproof(folder: Path, command: str = "run") -> Command:
    return [ROOT / "target/release/gateproof", command, folder, "-j", JOBS]


def measure(command: Command, exit_code: int = 0) -> Usage:
    env = {"PATH": "/usr/bin:/bin", "TMPDIR": str(TEMP), "XDG_CACHE_HOME": str(WORK / "cache"), "RAYON_NUM_THREADS": JOBS}
    started = time.perf_counter()
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != exit_code:
        sys.exit(f"{' '.join(map(str, command))} exited {process.returncode}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(label: str, command: Command, base: Command, pairs: int, *, cpu: bool = False) -> Usage:
    """Prints the median ratio, and returns what `command` used when it was warmed up."""
    usage, _ = measure(command), measure(base)
    ratios = []
    for pair in range(pairs):
        order = 1 if pair % 2 else -1
        own, other = [measure(one) for one in [command, base][::order]][::order]
        ratios.append(own.cpu_seconds / other.cpu_seconds if cpu else own.seconds / other.seconds)
    low, _, high = statistics.quantiles(ratios)
    print(f"{label:<46}{statistics.median(ratios):6.2f}  (middle half {low:.2f} to {high:.2f}, {pairs} pairs)", flush=True)
    return usage
