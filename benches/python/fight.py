"""The reference fight's odds and totals, shared by the Python versions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HERO_HEALTH = 1200
FOE_HEALTH = 2400
MAX_ROUNDS = 1000
CRIT_MULT = 5
HEALTH_BIN_SHIFT = 4

Counts = NDArray[np.int64]


class Swing(NamedTuple):
    """As `fightlab explain scenarios/grinweld/reference.toml` gives them."""

    hit: float
    crit: float
    low: float
    high: float
    extra: float  # The chance of a doublehit, or of a second strike.


HERO = Swing(hit=0.84, crit=5 / 24, low=160 / 8 * 1.2, high=160 / 1.7 * 1.2, extra=0.35)
FOE = Swing(hit=0.49, crit=1 / 20, low=420 / 8, high=420 / 1.7, extra=1 / 3)


class Totals(NamedTuple):
    """What the plain Rust twin keeps too."""

    wins: Counts  # By the round in which the fight ended.
    losses: Counts
    health_left: Counts
    deeds: Counts  # A row a side: swings, hits, crits and health removed.


def new_totals() -> Totals:
    wins, losses = np.zeros((2, MAX_ROUNDS + 1), np.int64)
    return Totals(wins, losses, np.zeros(128, np.int64), np.zeros((2, 4), np.int64))
