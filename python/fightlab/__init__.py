"""Runs fightlab, and gives its results as typed tables.

import fightlab
summary = fightlab.load("fightlab.toml").run(fights=10_000).summary.to_pandas()
"""

from ._program import FightlabError, FightlabWarning
from ._scenario import Result, Scenario, load
from ._table import Table

__all__ = ["FightlabError", "FightlabWarning", "Result", "Scenario", "Table", "load"]
