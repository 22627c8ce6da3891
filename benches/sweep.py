"""How a sweep grows with its corpus."""

from timing import Command, compare, fresh, gateproof, installed, write

MODULE = "import os\nimport sys\n\n\n" + 'def f#(x):\n    if not x in sys.argv:\n        return f"#"\n\n\n' * 20


def on_corpus(files: int) -> Command:
    folder = fresh(f"corpus-{files}")
    write(folder, {"ruff.toml": "lint.select = ['E', 'F', 'W']\n"})
    for index in range(files):
        write(folder / str(index // 100), {f"m{index}.py": MODULE.replace("#", str(index))})
    ruff = installed("ruff") / "ruff"
    return [*gateproof(folder, "sweep"), "--target", "ruff", "--bin", ruff, "--with", folder / "ruff.toml"]


def sweep() -> None:
    usage = compare("a sweep of 10,000 files / 1,000", on_corpus(10_000), on_corpus(1000), 3)
    print(f"{'a sweep of 10,000 files: peak MiB':<46}{usage.peak_mib:6.0f}", flush=True)
