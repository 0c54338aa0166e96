#!/usr/bin/python3
"""Fits every recognition model's centres, and prints the limits of its Calibration. It needs a full build.

It needs only portraits, without names, since every limit is set by how many strangers pass it.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mien_cli import SCRATCH, Record, middle_faces
from variations import masked

Vectors = NDArray[np.float32]
Indices = NDArray[np.intp]

# Fewer would make a centre resemble one person's template.
FEWEST_PEOPLE = 5
CENTRES = 128
MASKED_CENTRES = 32
LOOK_ALIKE_GROUPS = 12
# Two photos that the best model finds more alike than this are taken for one person's, and one is left out.
REPEAT = 0.42
STRANGERS_NAMED = 0.005
PAIRS_MATCHED_IN_WORST_GROUP = 0.0003


@dataclass
class Model:
    """The part of a Calibration that is chosen, and not fitted."""

    key: str
    centres: str
    neighbours: int
    crowding_share: float
    primary_share: float
    rival_share: float
    # Of people in a large folder. Grouping has no rivals, so a model that fails unevenly is allowed fewer.
    grouped_with_another: float


RESNET = Model("resnet", "centres.json", 3, 1, 0, 0.5, 0.003)
NARROW = Model("mobilefacenet", "centres-mobilefacenet.json", 15, 0.8, 3, 0.5, 0.003)
WIDE = Model("mobilefacenet-wide", "centres-mobilefacenet-wide.json", 5, 0.6, 0, 1, 0.02)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def vectors_of(faces: list[Record], model: Model) -> Vectors:
    rows = [face["descriptor"] if model is RESNET else face["embeddings"][model.key] for face in faces]
    return unit(np.array(rows, np.float32))


def fit(faces: Vectors, count: int, fewest: int = FEWEST_PEOPLE) -> Vectors:
    """Spherical k-means. In all but the last steps, a centre with too few faces takes half of the largest cluster."""
    random = np.random.default_rng(0)
    centres = faces[random.choice(len(faces), count, replace=False)]
    for step in range(25):
        owner = (faces @ centres.T).argmax(axis=1)
        clusters = [faces[owner == index] for index in range(count)]
        for index in range(count if step < 20 else 0):
            if len(clusters[index]) < fewest:
                largest = max(range(count), key=lambda other: len(clusters[other]))
                clusters[index], clusters[largest] = np.array_split(random.permutation(clusters[largest]), 2)
        centres = unit(np.array([one.sum(axis=0) if len(one) else old for one, old in zip(clusters, centres)]))
    kept: Vectors = centres[[len(cluster) >= fewest for cluster in clusters]]
    return kept


def own_scores(faces: Vectors, masked_centres: Vectors, model: Model) -> Vectors:
    """Of every pair. A face's crowding comes from centres that it had no part in, as a user's face's does."""
    crowding = np.zeros(len(faces), np.float32)
    for fold in range(3):
        held_out = np.arange(len(faces)) % 3 == fold
        cosines = faces[held_out] @ np.vstack([fit(faces[~held_out], CENTRES), masked_centres]).T
        crowding[held_out] = model.crowding_share * np.sort(cosines)[:, -model.neighbours :].mean(axis=1)
    scores: Vectors = faces @ faces.T - (crowding[:, None] + crowding) / 2
    return scores


def gallery_limit(scores: Vectors, pools: list[Indices], people: int, model: Model, alone: float) -> float:
    """The limit at which Matcher's rule names that share of strangers, over random galleries from each pool."""
    random = np.random.default_rng(people)
    rivals, trust = min(max(people // 8, 3), 24), (people - 1) / (people + 9)
    needed = []
    for pool in pools:
        for _ in range(400 // len(pools)):
            order = random.permutation(pool)
            ranked = -np.sort(-scores[np.ix_(order[people:][:200], order[:people])])
            needed += [alone + (ranked[:, 0] - alone) / trust - model.rival_share * ranked[:, 1 : rivals + 1].mean(1)]
    return float(np.quantile(np.concatenate(needed), 1 - STRANGERS_NAMED))


def pairs_within(scores: Vectors, groups: list[Indices]) -> list[Vectors]:
    return [scores[np.ix_(group, group)][np.triu_indices(len(group), 1)] for group in groups]


def tail_of(scores: Vectors, groups: list[Indices]) -> float:
    """By how much a limit must rise for a hundred times fewer look-alikes to pass it."""
    loose, strict = np.quantile(np.concatenate(pairs_within(scores, groups)), [0.99, 0.9999])
    return float(strict - loose)


def print_limits(model: Model, scores: Vectors, distinct: Indices, groups: list[Indices], scale: float) -> None:
    pairs = pairs_within(scores, groups)
    alone = max(float(np.quantile(some, 1 - PAIRS_MATCHED_IN_WORST_GROUP)) for some in pairs)
    limits = [gallery_limit(scores, groups, people, model, alone) for people in (10, 30, 100)]
    limits += [gallery_limit(scores, [distinct], people, model, alone) for people in (30, 100, 300, 700)]
    nearest = np.sort(scores[np.ix_(distinct, distinct)])[:, -2]
    print(f"{model.key}: aloneLimit {alone:.4f}, galleryLimit {max(limits):.4f}, ", end="")
    print(f"groupLimit {np.quantile(nearest, 1 - model.grouped_with_another):.4f}, marginScale {scale:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("distinct", type=Path, help="portraits, each of a different person; 1,000 or more")
    parser.add_argument("varied", type=Path, help="portraits of all ages and origins; a person may be in it twice")
    parser.add_argument("output", type=Path, help="the folder for the centres, such as resources/")
    options = parser.parse_args()

    found = middle_faces([options.distinct, options.varied])
    if len(found) < 2000:
        parser.error(f"{len(found)} faces are too few")
    wide = vectors_of(list(found.values()), WIDE)
    files = [file for file, repeats in zip(found, np.triu(wide @ wide.T > REPEAT, 1).any(axis=0)) if not repeats]
    faces = [found[file] for file in files]
    random = np.random.default_rng(0)
    masks = [masked(file, found[file], SCRATCH / f"{i}.jpg", random) for i, file in enumerate(files[::2])]
    in_masks = list(middle_faces(masks).values())

    # People who look alike, found without any label.
    resnet = vectors_of(faces, RESNET)
    centred = unit(resnet - resnet.mean(axis=0))
    owner = (centred @ fit(centred, LOOK_ALIKE_GROUPS, 150).T).argmax(axis=1)
    groups = [np.flatnonzero(owner == index) for index in np.unique(owner)]
    distinct = np.flatnonzero([file.is_relative_to(options.distinct) for file in files])

    own = {}
    for model in (RESNET, NARROW, WIDE):
        vectors, masked_centres = vectors_of(faces, model), fit(vectors_of(in_masks, model), MASKED_CENTRES)
        centres = np.vstack([fit(vectors, CENTRES), masked_centres]).astype(float).round(4)
        rows = ",\n".join(json.dumps(centre.tolist(), separators=(",", ":")) for centre in centres)
        (options.output / model.centres).write_text(f'{{"people": {len(faces)}, "centres": [\n{rows}\n]}}\n')
        own[model.key] = own_scores(vectors, masked_centres, model)
    for model in (RESNET, NARROW, WIDE):
        scores = own[model.key] + model.primary_share * own[RESNET.key]
        print_limits(model, scores, distinct, groups, tail_of(own[WIDE.key], groups) / tail_of(scores, groups))


if __name__ == "__main__":
    main()
