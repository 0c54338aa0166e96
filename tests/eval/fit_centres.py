#!/usr/bin/python3
"""Fits the centres from which Mien measures crowding, and writes them as resources/centres.json has them."""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mien_cli import middle_descriptors

Vectors = NDArray[np.float64]

# Fewer would make a centre resemble one person's template.
FEWEST_PEOPLE = 5


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def fit(faces: Vectors, count: int) -> Vectors:
    """Spherical k-means. While a centre has too few faces, it is dropped and the largest cluster is split."""
    random = np.random.default_rng(0)
    centres = faces[random.choice(len(faces), count, replace=False)]
    for step in range(400):
        owner = (faces @ centres.T).argmax(axis=1)
        clusters = sorted((faces[owner == index] for index in np.unique(owner)), key=len)
        if step < 350 and len(clusters[0]) < FEWEST_PEOPLE:
            largest = random.permutation(clusters.pop())
            clusters = [*clusters[1:], largest[::2], largest[1::2]]
        centres = unit(np.array([cluster.mean(axis=0) for cluster in clusters]))
    return np.array([centre for centre, cluster in zip(centres, clusters) if len(cluster) >= FEWEST_PEOPLE])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="portraits, each of a different person; 1,000 or more")
    parser.add_argument("output", type=Path)
    parser.add_argument("--centres", type=int, default=128)
    options = parser.parse_args()

    faces = unit(np.array(list(middle_descriptors([options.folder]).values())))
    if len(faces) < FEWEST_PEOPLE * options.centres:
        parser.error(f"{len(faces)} faces are too few for {options.centres} centres")
    centres = fit(faces, options.centres)
    rows = ",\n".join(json.dumps(centre.round(4).tolist(), separators=(",", ":")) for centre in centres)
    options.output.write_text(f'{{"people": {len(faces)}, "centres": [\n{rows}\n]}}\n')
    print(f"{len(centres)} centres from {len(faces)} faces")


if __name__ == "__main__":
    main()
