"""One fight at a time, compiled. The generator is written out, since numba's own takes most of the time."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fight import CRIT_MULT, FOE, FOE_HEALTH, HEALTH_BIN_SHIFT, HERO, HERO_HEALTH, MAX_ROUNDS
from fight import Counts, Swing, Totals

State = NDArray[np.uint64]


@njit(inline="always")
def rotate(word: np.uint64, bits: int) -> np.uint64:
    return (word << np.uint64(bits)) | (word >> np.uint64(64 - bits))


# Reference counts on the arrays would cost more than the fight, and nothing here allocates.
@njit(_nrt=False, forceinline=True)
def random(state: State) -> float:
    """xoshiro256++, the twin's generator."""
    a, b, c, d = state[0], state[1], state[2], state[3]
    word = rotate(a + d, 23) + a
    c, d = c ^ a, d ^ b
    state[0], state[1], state[2], state[3] = a ^ d, b ^ c, c ^ (b << np.uint64(17)), rotate(d, 45)
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53


@njit(_nrt=False, forceinline=True)
def swing(odds: Swing, health: int, deeds: Counts, state: State) -> int:
    """Returns the health that the target has left."""
    deeds[0] += 1
    if random(state) >= odds.hit:
        return health
    critical = random(state) < odds.crit
    size = int(odds.low + (odds.high - odds.low) * random(state) + 0.5)
    removed = min(size * CRIT_MULT if critical else size, health)
    deeds[1] += 1
    deeds[2] += critical
    deeds[3] += removed
    return health - removed


@njit(_nrt=False)
def play_fights(fights: int, totals: Totals, state: State) -> None:
    by_hero, by_foe = totals.deeds[0], totals.deeds[1]
    for _ in range(fights):
        hero, foe = HERO_HEALTH, FOE_HEALTH
        for round_number in range(1, MAX_ROUNDS + 1):
            for use in range(4):
                if foe > 0 and (use < 2 or random(state) < HERO.extra):
                    foe = swing(HERO, foe, by_hero, state)
            if foe == 0:
                totals.wins[round_number] += 1
                totals.health_left[hero >> HEALTH_BIN_SHIFT] += 1
                break
            hero = swing(FOE, hero, by_foe, state)
            if hero > 0 and random(state) < FOE.extra:
                hero = swing(FOE, hero, by_foe, state)
            if hero == 0:
                totals.losses[round_number] += 1
                break


def play(fights: int, seed: int, totals: Totals) -> None:
    play_fights(fights, totals, np.random.SeedSequence(seed).generate_state(4, np.uint64))
