"""Scenarios, and the commands that take one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ._program import assignment, call, flags, toml
from ._table import Table

# What these write would be lost with a temporary folder.
NEED_A_FOLDER = ("open", "shard", "xlsx")


class Result(Table):
    """The table that a command prints. Each CSV file that it wrote is an attribute too.

    It is false if a target was missed or left undecided.
    """

    def __init__(self, exit_code: int, printed: str, tables: Mapping[str, Table]) -> None:
        super().__init__(printed)
        self.exit_code = exit_code
        self.tables = dict(tables)

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.passed

    def __getattr__(self, name: str) -> Table:
        # While a result is being unpickled, it has no attributes yet.
        tables: dict[str, Table] = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"no table `{name}`; this result has {list(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]


@dataclass(frozen=True)
class Scenario:
    """A scenario's file, and changes to it. Each command reads the file anew.

    A command's keywords are its flags: `max_fights=1000` is `--max-fights 1000`, `True` is a flag
    without a value, a list repeats the flag, and a dictionary repeats it with `PATH=VALUE`.
    """

    path: Path
    changes: tuple[str, ...] = ()

    def set(self, *changes: str | Mapping[str, object]) -> Scenario:
        """Gives a changed copy: `set("monsters.*.health*=1.1", {"heroes.knight.str": 60})`."""
        written = list(self.changes)
        for change in changes:
            if isinstance(change, str):
                written.append(change)
            else:
                written.extend(assignment(path, toml(value)) for path, value in change.items())
        return Scenario(self.path, tuple(written))

    def run(self, **options: object) -> Result:
        """Plays the matchups. It leaves no files, unless `out` names a folder for them."""
        if not options.get("out") and (lost := next(filter(options.get, NEED_A_FOLDER), None)):
            raise ValueError(f"`{lost}` needs `out`, the folder in which to keep the files")
        return self._command("run", options)

    def compare(
        self, after: Scenario | str | os.PathLike[str] | None = None, **options: object
    ) -> Result:
        """Compares the file as it is written with `after`, or else with its own changes."""
        if after is None:
            return self._command("compare", options)
        if self.changes:
            raise ValueError("only the after side of a comparison can have changes")
        after = after if isinstance(after, Scenario) else load(after)
        return Scenario(self.path, after.changes)._command("compare", options, after.path)

    def weights(self, **options: object) -> Result:
        """Measures what a point of each value is worth."""
        return self._command("weights", options)

    def tune(self, **options: object) -> Result:
        """Finds values that meet the targets. See `passed` for whether it did."""
        return self._command("tune", options)

    def check(self, **options: object) -> Result:
        """Judges the targets and the baseline. See `passed` for the verdict."""
        return self._command("check", options)

    def _command(self, name: str, options: Mapping[str, object], *paths: Path) -> Result:
        with TemporaryDirectory(prefix="fightlab-") as temporary:
            if name == "run" and not options.get("out"):
                options = {**options, "out": temporary, "no_report": True, "no_files": False}
            fixed = {"set": self.changes or None, "format": "csv", "csv_dialect": "quoted"}
            arguments = [*flags(fixed), *flags({"quiet": True, **options})]
            folder = Path(str(options.get("out") or temporary))
            earlier = _csv_files(folder)
            code, printed = call([name, str(self.path), *map(str, paths), *arguments])
            # The folder may also hold the user's own files, even under the name of a table.
            written = sorted(file for file, *_ in _csv_files(folder) - earlier)
            tables = {file.stem: Table(file.read_text("utf-8", "replace")) for file in written}
            return Result(code, printed, tables)


def _csv_files(folder: Path) -> set[tuple[Path, int, int]]:
    """fightlab replaces a file with a new one, which has another inode or time than the old."""
    stats = ((file, file.lstat()) for file in folder.glob("*.csv"))
    return {(file, stat.st_ino, stat.st_mtime_ns) for file, stat in stats}


def load(path: str | os.PathLike[str] = "fightlab.toml") -> Scenario:
    """Gives the scenario in this file. A mistake inside the file is raised by the first command."""
    scenario = Scenario(Path(path).absolute())
    if not scenario.path.exists():
        # The program has the better message, with the nearest name.
        call(["explain", str(scenario.path)])
    return scenario
