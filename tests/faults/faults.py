#!/usr/bin/python3
"""Kills Mien, or fills the disk under it, while it erases, scans, exports and blurs, and checks what is left."""

import argparse
import random
import shutil
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from household import ROOT, make_household
from jobs import Job, jobs_of
from program import Broken, Fault, Program, Run, require

# A removal has by far the most steps, so it gets the most turns.
TURNS = ["removal", "export", "scan", "blur-photo", "removal", "export-over", "blur-video", "removal", "scan",
         "blur-folder", "removal", "export-json", "blur-over"]
COLUMNS = ["faults", "struck", "not begun", "begun", "whole", "broken"]


@dataclass(frozen=True)
class Trial:
    kind: str
    job: Job
    fault: Fault


@contextmanager
def in_a_copy(mien: Program) -> Iterator[Program]:
    with tempfile.TemporaryDirectory(dir=mien.home.parent) as home:
        shutil.copytree(mien.home, home, dirs_exist_ok=True)
        yield replace(mien, home=Path(home))


def rehearse(mien: Program, job: Job, without_nameless_files: bool) -> Run:
    """Shows how many calls there are to strike, and what the result should be."""
    with in_a_copy(mien) as copy:
        run = copy.run(job.arguments, Fault(without_nameless_files=without_nameless_files))
        require(run.status == 0, f"mien {' '.join(job.arguments)} fails without a fault: {run.errors.strip()}")
        require(run.calls > 0, f"{mien.shim} sees no calls")
        job.learn(copy, run)
        return run


def choose_fault(chance: random.Random, rehearsals: list[Run]) -> Fault:
    without_nameless_files = chance.random() < 0.4
    run = rehearsals[without_nameless_files]
    way = chance.random()
    share = 1 - chance.random()
    call = 1 + int((1 - share) * run.calls)
    fault = (Fault(kill_at=call) if way < 0.45 else Fault(full_at=call) if way < 0.85
             else Fault(kill_after=share * run.seconds))
    return replace(fault, without_nameless_files=without_nameless_files)


def suffer(mien: Program, trial: Trial) -> list[str]:
    """Returns the columns that it counts in."""
    columns = ["faults"]
    with in_a_copy(mien) as copy:
        try:
            run = copy.run(trial.job.arguments, trial.fault)
            columns += ["struck"] if run.was_struck else []
            call = trial.fault.kill_at or trial.fault.full_at
            require(run.was_struck or not 0 < call <= run.calls, "the shim has missed its call")
            was_killed = run.status == -signal.SIGKILL and not trial.fault.full_at
            require(was_killed or run.status in (0, 1), f"it ends with status {run.status}: {run.errors.strip()}")
            require(run.status != 1 or run.errors, "it fails without a message")
            return columns + [trial.job.check(copy, run)]
        except Broken as broken:
            print(f"{trial.kind}, {trial.fault}: {broken}", flush=True)
            return columns + ["broken"]


def print_summary(counts: dict[str, Counter[str]]) -> None:
    print(" " * 12 + "".join(f"{column:>11}" for column in COLUMNS))
    for kind, row in counts.items():
        print(f"{kind:<12}" + "".join(f"{row[column]:>11}" for column in COLUMNS))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=sorted(set(TURNS)), help="one kind of job")
    parser.add_argument("--parallel", type=int, default=2, metavar="N")
    parser.add_argument("--mien", type=Path, default=ROOT / "build/mien", metavar="FILE")
    parser.add_argument("--shim", type=Path, default=ROOT / "build/tests/libfault_shim.so", metavar="FILE")
    options = parser.parse_args()
    for file in (options.mien, options.shim):
        if not file.is_file():
            parser.error(f"{file} doesn't exist. Build it with ./run test")
    return options


def main() -> None:
    options = parse_options()
    turns = [options.only] if options.only else TURNS
    kinds = [turns[number % len(turns)] for number in range(options.faults)]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory(prefix="mien-faults-") as scratch, ThreadPoolExecutor(options.parallel) as pool:
        folder = Path(scratch).resolve()
        mien = Program(options.mien.resolve(), options.shim.resolve(), folder / "home")
        jobs = jobs_of(make_household(mien, folder / "pictures"))
        used = sorted(set(kinds))
        rehearsals = dict(zip(used, pool.map(lambda kind: [rehearse(mien, jobs[kind], way) for way in (False, True)],
                                             used)))
        chance = random.Random(options.seed)
        trials = [Trial(kind, jobs[kind], choose_fault(chance, rehearsals[kind])) for kind in kinds]
        for trial, columns in zip(trials, pool.map(lambda trial: suffer(mien, trial), trials)):
            counts[trial.kind].update(columns)
    total = sum(counts.values(), Counter[str]())
    print_summary(dict(sorted(counts.items())) | {"all": total})
    require(total["broken"] == 0, f"{total['broken']} faults did harm.")
    require(2 * total["struck"] > total["faults"], "Most faults never struck, so this shows little.")


if __name__ == "__main__":
    try:
        main()
    except Broken as broken:
        sys.exit(str(broken))
