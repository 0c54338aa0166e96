#!/usr/bin/python3
"""Measures the figures of docs/accuracy.md, which also describes the data folder."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from mien_cli import SCRATCH, Record, analyze, face_nearest, middle_descriptors, mien

Box = list[float]


def labelled(data: Path, name: str, min_face: int) -> list[tuple[Record, Any]]:
    labels = json.loads((data / f"{name}.json").read_text())
    return list(zip(analyze([data / name / file for file in labels], "--min-face", min_face), labels.values()))


def overlap(a: Box, b: Box) -> float:
    width, height = (max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1))
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)


def detection(data: Path) -> None:
    """Faces under 40 px high, or marked invalid, count neither as misses nor as false alarms."""
    hits = misses = false_alarms = 0
    for record, boxes in labelled(data, "wider", 20):
        unmatched = [box for box in boxes if box[3] >= 40 and not box[4]]
        excused = [box for box in boxes if box not in unmatched]
        for face in sorted(record["faces"], key=lambda face: float(face["score"]), reverse=True):
            fits = [overlap(face["box"], box) for box in unmatched]
            if max(fits, default=0) >= 0.5:
                del unmatched[fits.index(max(fits))]
                hits += 1
            else:
                false_alarms += all(overlap(face["box"], box) < 0.3 for box in excused)
        misses += len(unmatched)
    print(f"detection: recall {hits / (hits + misses):.1%}, precision {hits / (hits + false_alarms):.1%}")


def landmarks(data: Path) -> None:
    errors = []
    for record, points in labelled(data, "helen", 60):
        truth = np.array([complex(*point) for point in points])
        face = face_nearest(record, truth.mean())
        found = np.array([complex(*point) for point in face["landmarks"]]) if face else np.inf
        errors.append(min(0.2, np.abs(found - truth).mean() / abs(truth[45] - truth[36])))
    print(f"landmarks: error {mean(errors):.2%} of the distance between the outer eye corners")


def attributes(data: Path) -> None:
    people = [(face_nearest(record), truth) for record, truth in labelled(data, "utkface", 60)]
    print(f"age: error {mean(abs(face['age'] - age) for face, (age, _) in people if face):.2f} years")
    print(f"gender: {mean((face or {}).get('gender') == gender for face, (_, gender) in people):.1%} right")
    faces = [(face_nearest(record) or {}, truth) for record, truth in labelled(data, "fer2013", 20)]
    print(f"expression: {mean(face.get('expression') == truth for face, truth in faces):.1%} right")


@cache
def lfw(data: Path) -> dict[Path, list[float]]:
    return middle_descriptors([data / "lfw"])


def person_in(photo: Path) -> str:
    return photo.stem.rpartition("_")[0]


def verification(data: Path) -> None:
    """Each fold of 600 pairs is judged at the threshold that is best for the others."""
    descriptors = lfw(data)
    lines = (data / "lfw-pairs.txt").read_text().splitlines()
    pairs = [[data / "lfw" / name for name in line.split()] for line in lines]
    distances = np.array([
        np.linalg.norm(np.subtract(descriptors[a], descriptors[b])) if a in descriptors and b in descriptors else np.inf
        for a, b in pairs
    ])
    same = np.array([person_in(a) == person_in(b) for a, b in pairs])
    limits = np.arange(0.3, 0.9, 0.005)
    by_fold = np.array([((distances < limit) == same).reshape(-1, 600).mean(axis=1) for limit in limits])
    scores = [by_fold[(by_fold.sum(axis=1) - by_fold[:, fold]).argmax(), fold] for fold in range(by_fold.shape[1])]
    print(f"verification: {mean(scores):.2%} of {len(pairs)} pairs right")


def identify(data: Path, people: int, samples: int, matching: str) -> None:
    """Enrols `samples` photos of each of `people`, then shows up to three more of each, and one of everyone else."""
    photos = defaultdict(list)
    for photo in lfw(data):
        photos[person_in(photo)].append(photo)
    enrolled = random.Random(0).sample([name for name in photos if len(photos[name]) > samples], people)
    entries = [{"label": name, "descriptors": [*map(lfw(data).get, photos[name][:samples])]} for name in enrolled]
    gallery = SCRATCH / f"{people}-{samples}.db"
    gallery.with_suffix(".json").write_text(json.dumps(entries))
    mien("gallery", "import", gallery.with_suffix(".json"), "--gallery", gallery)

    def names_for(shown: list[Path]) -> list[str | None]:
        records = analyze(shown, "--min-face", 60, "--gallery", gallery, "--matching", matching)
        return [(face_nearest(record) or {}).get("name") for record in records]

    known = [photo for name in enrolled for photo in photos[name][samples : samples + 3]]
    strangers = [photos[name][0] for name in photos if name not in enrolled]
    answers = list(zip(names_for(known), map(person_in, known)))
    print(
        f"{people} people, {samples} each, {matching}: {mean(name == truth for name, truth in answers):.1%} of "
        f"{len(known)} named right, {mean(name not in (truth, None) for name, truth in answers):.1%} wrongly; "
        f"{mean(map(bool, names_for(strangers))):.1%} of {len(strangers)} strangers named",
        flush=True,
    )


def identification(data: Path) -> None:
    for people in (30, 300):
        for matching in ("strict", "balanced", "lenient"):
            identify(data, people, 1, matching)
    identify(data, 100, 3, "balanced")


def main() -> None:
    measures: dict[str, Callable[[Path], None]] = {
        measure.__name__: measure for measure in (detection, landmarks, attributes, verification, identification)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=measures, action="append", help="may be repeated")
    options = parser.parse_args()
    for name in options.only or measures:
        measures[name](options.data)


if __name__ == "__main__":
    main()
