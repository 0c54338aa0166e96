#!/usr/bin/env python3
"""Rates `mien group` and `mien find` on LFW. usage: grouping.py MIEN FOLDER_OF_Name_0001.jpg"""
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterable


def person_of(file: str) -> str:
    return Path(file).stem.rsplit("_", 1)[0]


def count_pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


def is_subject(box: list[float]) -> bool:
    """LFW labels only the face in the middle of its 250 pixels."""
    return box[0] < 125 < box[0] + box[2] and box[1] < 125 < box[1] + box[3]


def main(program: str, folder: str, home: str) -> None:
    def mien(*arguments: str) -> str:
        return subprocess.run([program, "--gallery", f"{home}/g.db", *arguments], check=True, capture_output=True,
                              text=True).stdout

    photos: dict[str, list[str]] = {}
    for file in sorted(Path(folder).rglob("*.jpg")):
        photos.setdefault(person_of(str(file)), []).append(str(file))
    groups = [Counter(person_of(face["source"]) for face in group["faces"] if is_subject(face["box"]))
              for group in json.loads(mien("group", folder, "--json", "--remember"))]
    right = sum(count_pairs(group.values()) for group in groups)
    print(f"group: {right / count_pairs(group.total() for group in groups):.1%} of the pairs are right, "
          f"{right / count_pairs(map(len, photos.values())):.1%} are found")

    def enrol(name: str) -> bool:
        """A photo with several large faces is refused, and its person left out."""
        try:
            mien("enroll", name, *photos[name][:2])
        except subprocess.CalledProcessError:
            return False
        return True

    sought = [name for name, files in photos.items() if len(files) >= 4][:40]
    for by_name in (False, True):
        if by_name:
            sought = [name for name in sought if enrol(name)]
        found = listed = due = 0
        for name in sought:
            given = set(photos[name][:2 if by_name else 1])
            paths = set(mien("find", name if by_name else photos[name][0], folder).splitlines()) - given
            found += len(paths & set(photos[name]))
            listed += len(paths)
            due += len(photos[name]) - len(given)
        print(f"find by {'name' if by_name else 'photo'}: {found} of {due} are found, with {listed - found} others")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], scratch)
