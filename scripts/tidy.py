#!/usr/bin/python3
"""Runs clang-tidy on the named sources, with the flags that build/ compiles them with.

Nearly all of clang-tidy's time goes on matching the libraries' headers, so the sources of one library are checked
together, as one translation unit. Their private names must therefore differ. One check sees only the main file, so a
source that it applies to is also parsed alone. With --each-alone all are, which shows includes that only a precompiled
header makes up for, and takes twice as long.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build/tidy"
MAIN_FILE_CHECKS = "--checks=-*,misc-unused-using-decls"
USING_DECLARATION = re.compile(r"\busing\s+[\w:]*::\w+\s*[;,]")
# Highway includes the first again for each instruction set, and the others redefine the C library's functions.
ALWAYS_ALONE = {"kernels.cpp", "fake_camera.cpp", "fault_shim.cpp"}


def flags_by_source() -> dict[Path, list[str]]:
    """Only what clang understands: it can't use GCC's precompiled headers or its own options."""
    wanted = re.compile(r"-(D|I|isystem|std=|fPIC|W(all|extra|pedantic))")
    commands = json.loads((ROOT / "build/compile_commands.json").read_text())
    return {
        Path(entry["file"]): list(filter(wanted.match, shlex.split(entry["command"].replace("-isystem ", "-isystem"))))
        for entry in commands
    }


def group_of(source: Path) -> str:
    top, second, *_ = source.relative_to(ROOT).parts
    if source.name in ALWAYS_ALONE:
        return source.stem
    return f"{top}-{second}" if top == "tests" else top


def write_unit(name: str, sources: list[Path]) -> Path:
    unit = WORK / f"{name}.cpp"
    entry_points = ("main", "LLVMFuzzerTestOneInput")
    unit.write_text("".join(
        "".join(f"#undef {entry}\n#define {entry} {entry}{index}\n" for entry in entry_points)
        + f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n'
        for index, source in enumerate(sources)
    ))
    return unit


def tidy(arguments: list[str]) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, sep="", flush=True)
    return done.returncode == 0


def main() -> None:
    flags = flags_by_source()
    groups = defaultdict(list)
    each_alone = "--each-alone" in sys.argv
    for name in sys.argv[1:]:
        if name != "--each-alone":
            groups[group_of(ROOT / name)].append(ROOT / name)
    WORK.mkdir(exist_ok=True)

    together, alone = [], []
    for name, sources in sorted(groups.items(), key=lambda group: -len(group[1])):
        if len(sources) == 1:
            together.append([str(sources[0]), "--", *flags[sources[0]]])
            continue
        all_flags = dict.fromkeys(flag for source in sources for flag in flags[source])
        together.append([str(write_unit(name, sources)), "--", *all_flags])
        alone += [
            [MAIN_FILE_CHECKS, str(source), "--", *flags[source]]
            for source in sources
            if each_alone or USING_DECLARATION.search(source.read_text())
        ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(not all(list(pool.map(tidy, together + alone))))


if __name__ == "__main__":
    main()
