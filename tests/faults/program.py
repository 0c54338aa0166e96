"""Runs Mien in a home of its own, perhaps with a fault."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

PATIENCE = 120  # seconds


class Broken(Exception):
    """Mien has not kept a promise."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Broken(complaint)


@dataclass(frozen=True)
class Fault:
    """Without any field set, nothing goes wrong."""

    kill_at: int = 0  # these two count the calls that change files, from 1
    full_at: int = 0
    kill_after: float = 0  # seconds
    without_nameless_files: bool = False

    def __str__(self) -> str:
        what = (f"killed in call {self.kill_at}" if self.kill_at else f"disk full from call {self.full_at}"
                if self.full_at else f"killed after {self.kill_after:.3f} s")
        return what + (", without O_TMPFILE" if self.without_nameless_files else "")


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    errors: str
    seconds: float
    calls: int
    was_struck: bool


@dataclass(frozen=True)
class Program:
    binary: Path
    shim: Path
    home: Path

    def start(self, arguments: list[str], fault: Fault = Fault()) -> "subprocess.Popen[str]":
        (self.home / "calls").write_bytes(b"")
        environment = os.environ | {
            "XDG_DATA_HOME": str(self.home / "data"),
            "XDG_CONFIG_HOME": str(self.home / "config"),
            "DBUS_SESSION_BUS_ADDRESS": "",
            "LD_PRELOAD": str(self.shim),
            "MIEN_FAULT_LOG": str(self.home / "calls"),
            "MIEN_FAULT_KILL_AT": str(fault.kill_at),
            "MIEN_FAULT_FULL_AT": str(fault.full_at),
        } | ({"MIEN_FAULT_NO_TMPFILE": "1"} if fault.without_nameless_files else {})
        return subprocess.Popen([self.binary, *arguments], cwd=self.home, env=environment, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace")

    def run(self, arguments: list[str], fault: Fault = Fault()) -> Run:
        began = time.monotonic()
        with self.start(arguments, fault) as process:
            try:
                output, errors = process.communicate(timeout=fault.kill_after or PATIENCE)
            except subprocess.TimeoutExpired:
                process.kill()
                output, errors = process.communicate()
                require(fault.kill_after, f"mien {' '.join(arguments)} hangs")
        calls = (self.home / "calls").read_text()
        was_struck = process.returncode < 0 if fault.kill_after else "!" in calls
        return Run(process.returncode, output, errors, time.monotonic() - began, len(calls), was_struck)

    def succeed(self, *arguments: str) -> str:
        run = self.run(list(arguments))
        require(run.status == 0, f"mien {' '.join(arguments)} ends with status {run.status}: {run.errors.strip()}")
        return run.output
