"""Finding the fightlab program, spelling its flags, and running it."""

import json
import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata

# With these codes a command has a result: it succeeded, a target is missed, or one is undecided.
VERDICTS = (0, 1, 3)


class FightlabError(Exception):
    """The program refused its input or failed. The message is its own."""


class FightlabWarning(UserWarning):
    """The program gave a result, with a warning."""


@cache
def program() -> str:
    """Prefers the program of this package's own wheel, whose folder need not be on the PATH."""
    for wheel in metadata.distributions(name="fightlab"):
        for file in wheel.files or []:
            path = str(file.locate())
            if file.name in ("fightlab", "fightlab.exe") and shutil.which(path):
                return path
    if on_path := shutil.which("fightlab"):
        return on_path
    raise FightlabError("the fightlab program is missing; install this package from its wheel")


def toml(value: object) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(toml, value)) + "]"
    return str(value)


def assignment(path: str, value: str) -> str:
    """A path may end with its operator, as `monsters.*.health*=` does."""
    return f"{path.removesuffix('=')}={value}"


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """Spells keywords as flags. It knows none by name, and leaves the program to judge them."""
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            for path, item in value.items():
                yield f"{flag}={assignment(path, item if isinstance(item, str) else toml(item))}"
        elif isinstance(value, Iterable) and not isinstance(value, str):
            # An empty choice of heroes would otherwise choose them all.
            if not (repeats := [f"{flag}={item}" for item in value]):
                raise ValueError(f"`{keyword}` is empty; give it an item, or leave it out")
            yield from repeats
        elif value is not None and value is not False:
            yield f"{flag}={value}"


def call(arguments: Iterable[str]) -> tuple[int, str]:
    """Gives the exit code and what was printed."""
    finished = subprocess.run(
        [program(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
        check=False,
    )
    code, messages = finished.returncode, finished.stderr.strip()
    if code not in VERDICTS:
        raise FightlabError(messages.removeprefix("error: ") or f"fightlab ended with code {code}")
    for warning in re.findall(r"^warning: (.*(?:\n .*)*)", messages, re.MULTILINE):
        # The caller is above this function, `Scenario._command` and the command's method.
        warnings.warn(warning, FightlabWarning, stacklevel=4)
    return code, finished.stdout
