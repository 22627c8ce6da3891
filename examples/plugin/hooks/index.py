"""PostToolUse: keeps notes/INDEX.md in step with the notes."""

import os
from pathlib import Path


def title(note: Path) -> str:
    lines = note.read_text(encoding="utf-8-sig").splitlines()
    return next((line.lstrip("# ") for line in lines if line.startswith("#")), note.stem)


def main() -> None:
    # Not the working directory, which follows the agent's `cd`.
    folder = Path(os.environ["CLAUDE_PROJECT_DIR"], "notes")
    notes = sorted(note for note in folder.glob("*.md") if note.name != "INDEX.md")
    if notes:
        entries = "".join(f"- {note.name}: {title(note)}\n" for note in notes)
        (folder / "INDEX.md").write_text(entries, encoding="utf-8")


main()
