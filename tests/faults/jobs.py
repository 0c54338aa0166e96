"""What Mien is doing when a fault strikes, and what must hold afterwards."""

import json
from abc import ABC, abstractmethod
from pathlib import Path

from household import BYSTANDER, ERASED, Household, count_visits
from program import Program, Run, require
from stores import blobs_in, blobs_of, files_in


def leftovers_in(home: Path) -> list[str]:
    return [file.name for file in home.rglob("mien-unfinished-*")]


class Job(ABC):
    def __init__(self, household: Household, *arguments: str) -> None:
        self.household = household
        self.arguments = list(arguments)

    def learn(self, mien: Program, run: Run) -> None:
        """From a run without a fault."""

    def check(self, mien: Program, run: Run) -> str:
        """Starts Mien again. Returns how far the job had got, or raises Broken."""
        people = {person["name"] for person in json.loads(mien.succeed("gallery", "list", "--json"))}
        require(BYSTANDER in people, "someone else is gone")
        require(files_in(self.household.pictures) == self.household.originals, "the originals have changed")
        outcome = self.check_result(mien, run, people)
        mien.succeed("folders", "list")
        return outcome

    @abstractmethod
    def check_result(self, mien: Program, run: Run, people: set[str]) -> str:
        pass

    def require_all_stored(self, mien: Program, people: set[str]) -> None:
        visits = count_visits(mien.home, self.household.id_of_erased)
        require(ERASED in people and visits == self.household.visits_of_erased, "a person or their visits are gone")
        require(self.household.blobs <= blobs_in(mien.home), "stored faces are gone")


class Removal(Job):
    def __init__(self, household: Household) -> None:
        super().__init__(household, "gallery", "remove", ERASED)

    def check_result(self, mien: Program, run: Run, people: set[str]) -> str:
        if ERASED in people:
            require(run.status != 0, "it reports an erasure that it hasn't made")
            self.require_all_stored(mien, people)
            mien.succeed(*self.arguments)
        # First, since opening a store here would undo what a journal holds.
        traced = [name for name, content in files_in(mien.home / "data").items()
                  if any(trace in content for trace in self.household.traces_of_erased)]
        require(not traced, "the erased person is still in " + ", ".join(sorted(Path(name).name for name in traced)))
        require(count_visits(mien.home, self.household.id_of_erased) == 0, "the erased person's visits are left")
        require(self.household.blobs_of_bystander <= blobs_in(mien.home), "someone else's faces are gone")
        return "not begun" if ERASED in people else "whole"


class Scan(Job):
    def __init__(self, household: Household) -> None:
        super().__init__(household, "group", "--remember", "--json", str(household.pictures / "new"))
        self.groups = ""

    def learn(self, mien: Program, run: Run) -> None:
        self.groups = run.output

    def check_result(self, mien: Program, run: Run, people: set[str]) -> str:
        is_remembered = self.arguments[-1] in mien.succeed("folders", "list")
        require(is_remembered or run.status != 0, "it reports success, and the folder isn't remembered")
        require(mien.succeed(*self.arguments) == self.groups, "the next scan gives other groups")
        self.require_all_stored(mien, people)
        require(not leftovers_in(mien.home), "the next scan leaves an unfinished file")
        return "begun" if is_remembered else "not begun"


class Writing(Job):
    """Writes into "out", where there are a backup and a photo. It may change those only with --force."""

    def __init__(self, household: Household, *arguments: str) -> None:
        super().__init__(household, *arguments)
        self.before = self.contents(household.home)
        self.after = self.before

    @staticmethod
    def contents(home: Path) -> dict[str, object]:
        return {name: content for name, content in files_in(home / "out").items() if "mien-unfinished-" not in name}

    def results(self, home: Path) -> dict[str, object]:
        """No two exports of a gallery have the same bytes, so a new one counts by its faces."""
        return {name: blobs_of(home / "out" / name) if name.endswith(".db") and content != self.before.get(name)
                else content for name, content in self.contents(home).items()}

    def learn(self, mien: Program, run: Run) -> None:
        self.after = self.results(mien.home)
        changed = [name for name in self.before if self.after.get(name) != self.before[name]]
        require(self.after != self.before, "it writes nothing")
        require(changed == ([Path(self.arguments[-2]).name] if "--force" in self.arguments else []),
                f"it changes {changed}")

    def check_result(self, mien: Program, run: Run, people: set[str]) -> str:
        self.require_all_stored(mien, people)
        now = self.results(mien.home)
        for name in now.keys() | self.before.keys():
            require(now.get(name) in (self.before.get(name), self.after.get(name)),
                    f"{name} is neither whole nor as it was")
        require(now == self.after or run.status != 0, "it reports success, and an output is missing")
        if leftovers_in(mien.home):
            mien.succeed(*self.arguments, *([] if "--force" in self.arguments else ["--force"]))
            require(not leftovers_in(mien.home), "the next write leaves an unfinished file")
            require(self.results(mien.home) == self.after, "the next write gives something else")
        return "whole" if now == self.after else "not begun" if now == self.before else "begun"


def jobs_of(household: Household) -> dict[str, Job]:
    album = household.pictures / "album"
    return {
        "removal": Removal(household),
        "scan": Scan(household),
        "export": Writing(household, "gallery", "export", "out/people.db"),
        "export-json": Writing(household, "gallery", "export", "out/people.json"),
        "export-over": Writing(household, "gallery", "export", "out/backup.db", "--force"),
        "blur-photo": Writing(household, "blur", str(album / "hopper.jpg"), "out/copy.jpg"),
        "blur-over": Writing(household, "blur", str(album / "hopper.jpg"), "out/holiday.jpg", "--force"),
        "blur-video": Writing(household, "blur", str(album / "clip.mp4"), "out/copy.mp4"),
        "blur-folder": Writing(household, "blur", str(album), "out"),
    }
