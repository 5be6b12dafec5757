"""Plays laps for the Rust benchmark, which times them: `laps.py numba` or `laps.py numpy`.

Each line of input is a number of fights. Each line of output is the win rate and the mean rounds of that lap.
"""

import importlib
import sys

import numpy as np

from fight import MAX_ROUNDS, new_totals


def main() -> None:
    play = importlib.import_module(f"with_{sys.argv[1]}").play
    for seed, line in enumerate(sys.stdin):
        fights, totals = int(line), new_totals()
        play(fights, seed, totals)
        rounds = (totals.wins + totals.losses) @ np.arange(MAX_ROUNDS + 1)
        print(totals.wins.sum() / fights, rounds / fights, flush=True)


if __name__ == "__main__":
    main()
