"""Tables whose columns have the types that fightlab wrote."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas
    import polars

Value = str | int | float | None
Kind = type[str] | type[int] | type[float]

# This apostrophe keeps a spreadsheet from taking text for a formula.
GUARD = re.compile(r"^'(?=['\s]*[=+\-@])")
INT64 = range(-(2**63), 2**63)


class Table:
    """Named columns, each of `str`, `int` or `float`, with `None` for what is undefined.

    Iterating gives a dictionary for each row.
    """

    def __init__(self, quoted_csv: str) -> None:
        self._csv = quoted_csv

    @cached_property
    def _data(self) -> dict[str, tuple[Kind, list[Value]]]:
        # Only text has quotes. The first reading keeps every digit, and the second tells which
        # cells are numbers.
        cells = csv.reader(io.StringIO(self._csv))
        typed = csv.reader(io.StringIO(self._csv), quoting=csv.QUOTE_NONNUMERIC)
        columns = zip(zip(*cells, strict=True), zip(*typed, strict=True), strict=True)
        return {GUARD.sub("", raw[0]): _column(raw[1:], read[1:]) for raw, read in columns}

    @property
    def types(self) -> dict[str, Kind]:
        """The type of each column, in order. A column without any value is of `float`."""
        return {name: kind for name, (kind, _) in self._data.items()}

    @property
    def rows(self) -> list[dict[str, Value]]:
        return list(self)

    def __iter__(self) -> Iterator[dict[str, Value]]:
        for row in zip(*(values for _, values in self._data.values()), strict=True):
            yield dict(zip(self._data, row, strict=True))

    def __len__(self) -> int:
        return next((len(values) for _, values in self._data.values()), 0)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} rows: {', '.join(self._data)}>"

    def to_pandas(self) -> pandas.DataFrame:
        """Whole numbers are `Int64`, so that they stay whole where some are undefined."""
        import pandas

        dtypes = {str: "string", int: "Int64", float: "float64"}
        columns = self._data.items()
        return pandas.DataFrame(
            {name: pandas.Series(values, dtype=dtypes[kind]) for name, (kind, values) in columns}
        )

    def to_polars(self) -> polars.DataFrame:
        import polars

        columns = {name: values for name, (_, values) in self._data.items()}
        return polars.DataFrame(columns, schema=self.types)


def _column(cells: tuple[str, ...], typed: tuple[object, ...]) -> tuple[Kind, list[Value]]:
    """Gives a column the one type that holds all its cells."""
    if any(isinstance(cell, str) and cell for cell in typed):
        return str, [GUARD.sub("", cell) or None for cell in cells]
    numbers = [cell for cell in cells if cell]
    if numbers and all("." not in cell and int(cell) in INT64 for cell in numbers):
        return int, [int(cell) if cell else None for cell in cells]
    return float, [float(cell) if cell else None for cell in cells]
