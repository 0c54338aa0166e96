"""Runs the `mien` under test, which $MIEN names, away from the user's own gallery."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PROGRAM = os.environ.get("MIEN", str(Path(__file__).resolve().parents[2] / "build/mien"))
_scratch = tempfile.TemporaryDirectory(prefix="mien-eval-")
SCRATCH = Path(_scratch.name)
ENVIRONMENT = os.environ | {"XDG_DATA_HOME": str(SCRATCH)}


def mien(*arguments: object) -> str:
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True).stdout


def analyze(inputs: Sequence[Path], *options: object) -> list[Record]:
    return [json.loads(line) for line in mien("analyze", *options, *inputs).splitlines()]


def face_nearest(record: Record, point: complex | None = None) -> Record | None:
    """The face nearest to a point, by default the middle of the picture."""
    target = complex(record["width"], record["height"]) / 2 if point is None else point

    def gap(face: Record) -> float:
        x, y, width, height = face["box"]
        return abs(complex(x + width / 2, y + height / 2) - target)

    faces: list[Record] = record["faces"]
    return min(faces, key=gap) if faces else None


def middle_faces(inputs: Sequence[Path]) -> dict[Path, Record]:
    """Each portrait's subject with its embeddings, where one is found."""
    records = analyze(inputs, "--descriptors", "--min-face", 60)
    return {Path(record["source"]): face for record in records if (face := face_nearest(record))}
