#!/usr/bin/python3
"""Measures the figures of docs/accuracy.md, apart from naming's. That page describes the data folder."""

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
from PIL import Image

from mien_cli import SCRATCH, Record, analyze, face_nearest, middle_faces, mien

Box = list[float]


def labelled(data: Path, name: str, min_face: int, *options: str) -> list[tuple[Record, Any]]:
    labels = json.loads((data / f"{name}.json").read_text())
    records = analyze([data / name / file for file in labels], "--min-face", min_face, *options)
    return list(zip(records, labels.values()))


def overlap(a: Box, b: Box) -> float:
    width, height = (max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1))
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)


def detection(data: Path) -> None:
    for detector in ("both", "yunet", "mtcnn"):
        detect(data, detector)


def detect(data: Path, detector: str) -> None:
    """Faces under 40 px high, or marked invalid, count neither as misses nor as false alarms."""
    hits = misses = false_alarms = 0
    for record, boxes in labelled(data, "wider", 20, "--detector", detector):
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
    print(f"{detector}: recall {hits / (hits + misses):.1%}, precision {hits / (hits + false_alarms):.1%}")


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
    return {photo: face["descriptor"] for photo, face in middle_faces([data / "lfw"]).items()}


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


@cache
def photos_by_person(data: Path) -> dict[str, list[Path]]:
    photos = defaultdict(list)
    for photo in sorted((data / "lfw").iterdir()):
        photos[person_in(photo)].append(photo)
    return photos


def enrol(name: str, photos: dict[str, list[Path]], box: tuple[int, int, int, int] | None = None) -> Path:
    """A gallery of these people, from that part of their photos."""
    for person, files in photos.items():
        (SCRATCH / name / person).mkdir(parents=True)
        for file in files:
            Image.open(file).crop(box).save(SCRATCH / name / person / f"{file.stem}.png")
    mien("gallery", "import", SCRATCH / name, "--gallery", SCRATCH / f"{name}.db")
    return SCRATCH / f"{name}.db"


def enrolled_in(gallery: Path) -> set[str]:
    return {person["name"] for person in json.loads(mien("gallery", "list", "--json", "--gallery", gallery))}


def names_of(shown: list[Path], gallery: Path, *options: object) -> list[str | None]:
    return [(face_nearest(record) or {}).get("name") for record in analyze(shown, "--gallery", gallery, *options)]


@cache
def lfw_gallery(data: Path, people: int) -> Path:
    """From the middle of each person's first photo, which leaves out most bystanders."""
    photos = photos_by_person(data)
    chosen = random.Random(0).sample([name for name in photos if len(photos[name]) > 1], people)
    return enrol(f"lfw-{people}", {name: photos[name][:1] for name in chosen}, (45, 25, 205, 225))


def turned(data: Path) -> None:
    """The second photos of 100 people who are enrolled, lying each way."""
    gallery = lfw_gallery(data, 300)
    photos = [photos_by_person(data)[name][1] for name in sorted(enrolled_in(gallery))[:100]]
    for degrees in (0, 90, 180, 270):
        for photo in photos:
            Image.open(photo).rotate(degrees).save(SCRATCH / f"{photo.stem}.png")
        names = names_of([SCRATCH / f"{photo.stem}.png" for photo in photos], gallery, "--min-face", 40)
        print(f"turned by {degrees}: {sum(name == person_in(photo) for name, photo in zip(names, photos))} named right")


def changed_by_blurring(folder: Path, *options: object) -> dict[str, Any]:
    """For each of the folder's BMP files, the pixels that `mien blur` alters."""
    mien("blur", folder, SCRATCH / "hidden", "--force", *options)
    return {
        file.stem: (np.asarray(Image.open(file)) != np.asarray(Image.open(SCRATCH / "hidden" / file.name))).any(2)
        for file in folder.iterdir()
    }


def as_bitmaps(name: str, photos: list[Path], change: Callable[[Image.Image], Image.Image] = lambda same: same) -> Path:
    (SCRATCH / name).mkdir()
    for photo in photos:
        change(Image.open(photo).convert("RGB")).save(SCRATCH / name / f"{photo.stem}.bmp")
    return SCRATCH / name


def hiding(data: Path) -> None:
    """A labelled face counts as hidden if 85% of the middle of its box has changed."""
    labels = json.loads((data / "wider.json").read_text())
    changes: dict[str, Callable[[Image.Image], Image.Image]] = {
        "as they are": lambda photo: photo,
        "sideways": lambda photo: photo.rotate(90, expand=True),
        "at a fifth of the brightness": lambda photo: photo.point(lambda level: level // 5),
    }
    for name, change in changes.items():
        masks = changed_by_blurring(as_bitmaps(name, [data / "wider" / file for file in labels], change))
        visible = defaultdict(list)
        for file, boxes in labels.items():
            mask = np.rot90(masks[Path(file).stem], -1 if name == "sideways" else 0)
            for x, y, width, height, invalid in boxes:
                middle = mask[y + height // 5 : y + height * 9 // 10, x + width // 6 : x + width * 5 // 6]
                if not invalid and middle.size:
                    band = f"from {max(least for least in (0, 12, 20, 40) if least <= height)} px"
                    visible[band].append(bool(middle.mean() <= 0.85))
        print(name, *(f"{band}: {mean(left):.1%} of {len(left)} visible" for band, left in visible.items()), sep="; ")


def keeping(data: Path) -> None:
    """Everyone in a gallery is kept. Its people's other photos are blurred, and one each of 1,000 strangers."""
    photos = photos_by_person(data)
    crops = sorted((data / "utkface").iterdir())
    random.Random(0).shuffle(crops)
    galleries = {
        "29 of LFW": lfw_gallery(data, 30),
        "293 of LFW": lfw_gallery(data, 300),
        "half of UTKFace": enrol("kept", {f"p{i}": [photo] for i, photo in enumerate(crops[::2])}),
    }
    for title, gallery in galleries.items():
        enrolled = enrolled_in(gallery)
        known = [photo for name in sorted(enrolled & photos.keys()) for photo in photos[name][1:4]]
        others = [photos[name][0] for name in photos if name not in enrolled]
        strangers = random.Random(1).sample(others, 1000) if known else crops[1::2]
        keep = [word for name in enrolled for word in ("--keep", name)]
        masks = changed_by_blurring(as_bitmaps(title, known + strangers), "--min-face", 60, "--gallery", gallery, *keep)
        shown = [not mask[len(mask) // 2, len(mask) // 2] for mask in (masks[file.stem] for file in known + strangers)]
        print(
            f"{title}: {sum(shown[: len(known)])} of their {len(known)} photos visible, "
            f"and {sum(shown[len(known) :])} of {len(strangers)} strangers",
            flush=True,
        )


def main() -> None:
    measures: dict[str, Callable[[Path], None]] = {
        measure.__name__: measure
        for measure in (detection, landmarks, attributes, verification, turned, hiding, keeping)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=measures, action="append", help="may be repeated")
    options = parser.parse_args()
    for name in options.only or measures:
        measures[name](options.data)


if __name__ == "__main__":
    main()
