#!/usr/bin/python3
"""Fits a recognition model's centres, and prints the numbers of its Calibration beside the ResNet's.

It needs only portraits of different people, since every limit is set by how many strangers pass it.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mien_cli import middle_faces

Vectors = NDArray[np.float64]

# Fewer would make a centre resemble one person's template.
FEWEST_PEOPLE = 5
CENTRES = 128
NEIGHBOURS = 15
WEIGHT = 2
# Of strangers who get a name. It leaves room under 1% for cameras that are worse than these photos.
STRANGERS_NAMED = 0.005
RESNET_NEIGHBOURS = 3
RESNET_LIMIT, RESNET_LIMIT_PER_DECADE, RESNET_PAIR_LIMIT, RESNET_SAME, RESNET_ANOTHER = 0.061, 0.031, 0.06, 0.45, 0.55


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def distances(a: Vectors, b: Vectors) -> Vectors:
    squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    result: Vectors = np.sqrt(squares.clip(0))
    return result


def fit(faces: Vectors) -> Vectors:
    """Spherical k-means. While a centre has too few faces, it is dropped and the largest cluster is split."""
    random = np.random.default_rng(0)
    centres = faces[random.choice(len(faces), CENTRES, replace=False)]
    for step in range(400):
        owner = (faces @ centres.T).argmax(axis=1)
        clusters = sorted((faces[owner == index] for index in np.unique(owner)), key=len)
        if len(clusters[0]) >= FEWEST_PEOPLE and step > 20:
            break
        if step < 350 and len(clusters[0]) < FEWEST_PEOPLE:
            largest = random.permutation(clusters.pop())
            clusters = [*clusters[1:], largest[::2], largest[1::2]]
        centres = unit(np.array([cluster.mean(axis=0) for cluster in clusters]))
    return unit(np.array([cluster.mean(axis=0) for cluster in clusters if len(cluster) >= FEWEST_PEOPLE]))


def scores(faces: Vectors, neighbours: int) -> Vectors:
    """Of every pair. A face's crowding comes from centres that it had no part in, as a user's face's does."""
    crowding = np.zeros(len(faces))
    for fold in range(6):
        held_out = np.arange(len(faces)) % 6 == fold
        crowding[held_out] = np.sort(distances(faces[held_out], fit(faces[~held_out])))[:, :neighbours].mean(axis=1)
    result: Vectors = distances(faces, faces) - (crowding[:, None] + crowding) / 2
    return result


def gallery_limit(together: Vectors, people: int) -> float:
    """The combined score under which that share of strangers comes, over many random galleries."""
    random = np.random.default_rng(people)
    orders = [random.permutation(len(together)) for _ in range(200)]
    best = [together[np.ix_(order[people:], order[:people])].min(axis=1) for order in orders]
    return float(np.quantile(best, STRANGERS_NAMED))


def print_calibration(resnet: Vectors, other: Vectors) -> None:
    pairs = np.triu_indices(len(resnet), 1)
    resnet_scores, other_scores = scores(unit(resnet), RESNET_NEIGHBOURS), scores(unit(other), NEIGHBOURS)
    scale = resnet_scores[pairs].std() / other_scores[pairs].std()
    together = resnet_scores + WEIGHT * scale * other_scores

    sizes = np.array([10, 30, 100, 300, 700])
    resnet_limits = RESNET_LIMIT - RESNET_LIMIT_PER_DECADE * np.log10(sizes)
    limits = (np.array([gallery_limit(together, size) for size in sizes]) - resnet_limits) / (WEIGHT * scale)
    slope, limit = np.polyfit(np.log10(sizes), limits, 1)
    # The limits for a pair, and within a video, let as many strangers through as the ResNet's own do.
    false_pairs = (resnet_scores[pairs] < RESNET_PAIR_LIMIT).mean()
    pair_limit = (np.quantile(together[pairs], false_pairs) - RESNET_PAIR_LIMIT) / (WEIGHT * scale)
    another = np.quantile(distances(other, other)[pairs], (distances(resnet, resnet)[pairs] < RESNET_ANOTHER).mean())
    print(f"crowdingNeighbours {NEIGHBOURS}, galleryLimit {limit:.3f}, limitPerDecade {-slope:.3f}")
    print(f"pairLimit {pair_limit:.3f}, marginScale {scale:.2f}, weight {WEIGHT}")
    print(f"sameInVideo {another * RESNET_SAME / RESNET_ANOTHER:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="portraits, each of a different person; 1,000 or more")
    parser.add_argument("model", help='"resnet", or a key of the "embeddings" that mien analyze prints')
    parser.add_argument("output", type=Path, help="the centres, as resources/ has them")
    options = parser.parse_args()

    faces = list(middle_faces([options.folder]).values())
    if len(faces) < 1000:
        parser.error(f"{len(faces)} faces are too few")
    resnet = np.array([face["descriptor"] for face in faces])
    own = resnet if options.model == "resnet" else np.array([face["embeddings"][options.model] for face in faces])
    centres = fit(unit(own))
    rows = ",\n".join(json.dumps(centre.round(4).tolist(), separators=(",", ":")) for centre in centres)
    options.output.write_text(f'{{"people": {len(faces)}, "centres": [\n{rows}\n]}}\n')
    print(f"{len(centres)} centres from {len(faces)} faces")
    if options.model != "resnet":
        print_calibration(resnet, own)


if __name__ == "__main__":
    main()
