#!/usr/bin/python3
"""Fails if a folder includes one above or beside it. The order is that of the tables in docs/architecture.md.

usage: layers.py [PROJECT]
"""

import re
import sys
from pathlib import Path

# A row such as "| `vision/detection/`, `vision/recognition/` | … |". Its folders are beside each other.
ROW = re.compile(r"^\| ((?:`[\w/]+/`(?:, )?)+) \|", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<((?:app|ui|vision|models|tests)/[^>]+|Q[^>]*)>)', re.MULTILINE)
SOURCES = ("app", "ui", "vision", "models")


def read_levels(page: Path) -> dict[str, int]:
    """Each folder's row, counted from the top."""
    rows = [re.findall(r"`([^`]+)`", row) for row in ROW.findall(page.read_text())]
    return {folder: level for level, row in enumerate(rows) for folder in row}


def folder_of(path: str, levels: dict[str, int]) -> str | None:
    holders = sorted((folder for folder in levels if path.startswith(folder)), key=len)
    return holders[-1] if holders else None


def fault_of(own: str, included: str, levels: dict[str, int]) -> str | None:
    if included.startswith("Q"):
        return None if own.startswith(("app/", "ui/")) else "which is Qt"
    other = folder_of(included, levels)
    if other is None or ".." in included:
        return "which is not a path from the project's root into a folder of the tables"
    if other == own or levels[other] > levels[own]:
        return None
    return f"but {other} is {'beside' if levels[other] == levels[own] else 'above'} {own}"


def find_faults(root: Path) -> list[str]:
    levels = read_levels(root / "docs/architecture.md")
    faults = [f"{folder} is in the tables, but doesn't exist" for folder in levels if not (root / folder).is_dir()]
    for source in sorted(file for top in SOURCES for file in (root / top).rglob("*") if file.suffix in (".h", ".cpp")):
        name = source.relative_to(root).as_posix()
        own = folder_of(name, levels)
        if own is None:
            faults.append(f"{name} is in no folder of the tables")
            continue
        for quoted, bracketed in INCLUDE.findall(source.read_text()):
            if fault := fault_of(own, quoted or bracketed, levels):
                faults.append(f"{name} includes {quoted or bracketed}, {fault}")
    return faults


if __name__ == "__main__":
    found = find_faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)
    sys.exit("\n".join(found) if found else 0)
