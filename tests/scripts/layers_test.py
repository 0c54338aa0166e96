#!/usr/bin/python3
"""Runs the check of the folders' order on copies of the project's empty tree, each with one include."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def complaints_about(source: str, line: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for top in ("app", "ui", "vision", "models", "docs"):
            shutil.copytree(ROOT / top, copy / top, ignore=shutil.ignore_patterns("*.h", "*.cpp", "*.jpg"))
        (copy / source).parent.mkdir(exist_ok=True)
        (copy / source).write_text(f"#include {line}\n")
        done = subprocess.run([sys.executable, ROOT / "scripts/layers.py", copy], capture_output=True, text=True)
        assert (done.returncode == 0) == (done.stderr == "")
        return done.stderr


class LayersTest(unittest.TestCase):
    def test_a_folder_may_include_itself_and_those_below(self) -> None:
        for line in ('"ui/watch/a.h"', '"ui/playback/a.h"', '"vision/media/video/a.h"', '"models/a.h"', "<QWidget>"):
            self.assertEqual(complaints_about("ui/watch/b.cpp", line), "")

    def test_each_kind_of_fault_is_named(self) -> None:
        for source, line, complaint in (
            ("vision/analysis/b.h", '"vision/tracking/a.h"', "vision/tracking/ is above vision/analysis/"),
            ("models/core/b.cpp", "<vision/base/a.h>", "vision/base/ is above models/"),
            ("vision/watch/events/b.cpp", '"vision/library/a.h"', "vision/library/ is beside vision/watch/"),
            ("ui/viewer/b.cpp", '"ui/photos/a.h"', "ui/photos/ is beside ui/viewer/"),
            ("vision/watch/b.cpp", "<QString>", "is Qt"),
            ("ui/viewer/b.cpp", '"../photos/a.h"', "not a path from the project's root"),
            ("vision/new/b.cpp", "<vector>", "in no folder"),
            ("ui/b.cpp", "<vector>", "in no folder"),
        ):
            self.assertIn(complaint, complaints_about(source, line))


if __name__ == "__main__":
    unittest.main()
