"""Fights side by side in arrays that fit the cache, from which the ended ones are dropped each round."""

import numpy as np
from numpy.typing import NDArray

from fight import CRIT_MULT, FOE, FOE_HEALTH, HEALTH_BIN_SHIFT, HERO, HERO_HEALTH, MAX_ROUNDS
from fight import Counts, Swing, Totals

CHUNK = 32_768

Healths = NDArray[np.float32]


def swing(
    odds: Swing, acts: NDArray[np.bool_], target: Healths, deeds: Counts, rng: np.random.Generator
) -> None:
    acts = acts & (target > 0)
    to_hit, to_crit, size = rng.random((3, len(target)), dtype=np.float32)
    lands = acts & (to_hit < odds.hit)
    critical = lands & (to_crit < odds.crit)
    size *= odds.high - odds.low
    size += odds.low
    np.rint(size, out=size)
    size *= lands + critical * np.float32(CRIT_MULT - 1)
    target -= size
    deeds[:3] += [np.count_nonzero(acts), np.count_nonzero(lands), np.count_nonzero(critical)]


def play_chunk(fights: int, totals: Totals, rng: np.random.Generator) -> None:
    hero = np.full(fights, HERO_HEALTH, np.float32)
    foe = np.full(fights, FOE_HEALTH, np.float32)
    for round_number in range(1, MAX_ROUNDS + 1):
        extras = rng.random((3, len(hero)), dtype=np.float32)
        everyone = np.ones(len(hero), np.bool_)
        for acts in (everyone, everyone, extras[0] < HERO.extra, extras[1] < HERO.extra):
            swing(HERO, acts, foe, totals.deeds[0], rng)
        alive = foe > 0
        for acts in (alive, alive & (extras[2] < FOE.extra)):
            swing(FOE, acts, hero, totals.deeds[1], rng)

        going = alive & (hero > 0)
        ended = np.flatnonzero(~going)
        hero_left, foe_left = (side[ended].clip(0).astype(np.int64) for side in (hero, foe))
        winners = hero_left[hero_left > 0]
        totals.wins[round_number] += len(winners)
        totals.losses[round_number] += len(ended) - len(winners)
        totals.health_left[:] += np.bincount(winners >> HEALTH_BIN_SHIFT, minlength=128)
        totals.deeds[:, 3] += [(FOE_HEALTH - foe_left).sum(), (HERO_HEALTH - hero_left).sum()]
        survivors = np.flatnonzero(going)
        if len(survivors) == 0:
            return
        hero, foe = hero[survivors], foe[survivors]


def play(fights: int, seed: int, totals: Totals) -> None:
    rng = np.random.Generator(np.random.SFC64(seed))
    for first in range(0, fights, CHUNK):
        play_chunk(min(CHUNK, fights - first), totals, rng)
