//! A Monte Carlo balance simulator for game combat.
