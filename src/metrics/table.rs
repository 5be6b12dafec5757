//! The metrics that every game has. A new one is one more row of [`COMMON`].

use serde::Serialize;

use crate::engine::contract::{
    DEATHS_MEAN, DEATHS_PER_HOUR, KILLS_MEAN, KILLS_PER_HOUR, RESTING_SHARE, TTK_SECONDS_MEAN,
    Total,
};
use crate::engine::{FightOutcome, Side};

/// The rows are in the order of the summary's columns.
pub(super) const COMMON: &[Definition] = {
    use Better::*;
    use Formula::*;
    use Scale::*;
    use Side::*;
    use Total::*;
    &[
        row("fights", Whole, Count(Fights)).target_instead("win_rate"),
        row("wins", Whole, Count(Wins)).target_instead("win_rate"),
        row("losses", Whole, Count(Losses)).target_instead("loss_rate"),
        row("draws", Whole, Count(Draws)).target_instead("draw_rate"),
        row("timeouts", Whole, Count(Timeouts)).target_instead("timeout_rate"),
        row("win_rate", Share, Quotient(Wins, Fights)).better(Higher),
        row("win_rate_low", Share, WinRateLow).target_instead("win_rate"),
        row("win_rate_high", Share, WinRateHigh).target_instead("win_rate"),
        row("loss_rate", Share, Quotient(Losses, Fights)).better(Lower),
        row("draw_rate", Share, Quotient(Draws, Fights)),
        row("timeout_rate", Share, Quotient(Timeouts, Fights)),
        row("ttk_mean", Real, Quotient(RoundsOfWins, Wins))
            .label("time to kill", "rounds")
            .better(Lower),
        row("ttk_se", Real, TtkStandardError).target_instead("ttk_mean"),
        row("ttk_p05", Whole, TtkPercentile(5))
            .label("time to kill, 5th percentile", "rounds")
            .better(Lower),
        row("ttk_p50", Whole, TtkPercentile(50))
            .label("median time to kill", "rounds")
            .better(Lower),
        row("ttk_p95", Whole, TtkPercentile(95))
            .label("time to kill, 95th percentile", "rounds")
            .better(Lower),
        row("ttd_mean", Real, Quotient(RoundsOfLosses, Losses))
            .label("time to die", "rounds")
            .better(Higher),
        row("rounds_mean", Real, Quotient(Rounds, Fights)).label("fight length", "rounds"),
        row("rounds_per_kill", Real, Quotient(Rounds, Wins)).better(Lower),
        row(TTK_SECONDS_MEAN, Real, FromGame).label("time to kill", "seconds").better(Lower),
        row("health_left_mean", Share, Quotient(HealthLeft, FullHealthOfWins))
            .label("health left after a win", "")
            .better(Higher),
        row("foe_health_left_mean", Share, health_after(FightOutcome::Loss, Foe))
            .label("foe's health left after a loss", "")
            .better(Lower),
        row("timeout_health_left_mean", Share, health_after(FightOutcome::Timeout, Hero))
            .label("health left at a timeout", "")
            .better(Higher),
        row("timeout_foe_health_left_mean", Share, health_after(FightOutcome::Timeout, Foe))
            .label("foe's health left at a timeout", "")
            .better(Lower),
        row("hero_survivors_mean", Real, Quotient(Survivors(Hero), Fights))
            .label("heroes left standing", "")
            .better(Higher),
        row("foe_survivors_mean", Real, Quotient(Survivors(Foe), Fights))
            .label("foes left standing", "")
            .better(Lower),
        row("hero_damage_per_round", Real, Quotient(Damage(Hero), Rounds)).better(Higher),
        row("foe_damage_per_round", Real, Quotient(Damage(Foe), Rounds)).better(Lower),
        row("hero_damage_per_fight_mean", Real, Quotient(Damage(Hero), Fights)).better(Higher),
        row("hero_damage_per_fight_sd", Real, DamageDeviation(Hero))
            .target_instead("hero_damage_per_fight_mean"),
        row("foe_damage_per_fight_mean", Real, Quotient(Damage(Foe), Fights)).better(Lower),
        row("foe_damage_per_fight_sd", Real, DamageDeviation(Foe))
            .target_instead("foe_damage_per_fight_mean"),
        row("hero_hit_rate", Share, Quotient(Hits(Hero), Attempts(Hero))).better(Higher),
        row("foe_hit_rate", Share, Quotient(Hits(Foe), Attempts(Foe))).better(Lower),
        row("hero_crit_rate", Share, Quotient(Crits(Hero), Hits(Hero))).better(Higher),
        row("foe_crit_rate", Share, Quotient(Crits(Foe), Hits(Foe))).better(Lower),
    ]
};

/// A scenario has these if it has fights in a row. They are empty for its single fights.
pub(super) const OF_ATTEMPTS: &[Definition] = {
    use Better::*;
    use Formula::FromGame;
    use Scale::*;
    &[
        row(KILLS_MEAN, Real, FromGame).label("kills in an attempt", "").better(Higher),
        row(DEATHS_MEAN, Real, FromGame).label("deaths in an attempt", "").better(Lower),
        row(KILLS_PER_HOUR, Real, FromGame).better(Higher),
        row(DEATHS_PER_HOUR, Real, FromGame).better(Lower),
        row(RESTING_SHARE, Share, FromGame).label("time spent resting", "").better(Lower),
    ]
};

/// What kind of number a metric is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scale {
    /// A count of fights, or a percentile of rounds.
    Whole,
    /// A number from 0 to 1.
    Share,
    Real,
    /// One value over another, as in a target's ratio or step.
    Factor,
}

/// Which way a metric moves when things go better for the hero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Better {
    Higher,
    Lower,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Formula {
    Count(Total),
    Quotient(Total, Total),
    WinRateLow,
    WinRateHigh,
    TtkStandardError,
    /// The standard deviation of the health that a side removes in a fight.
    DamageDeviation(Side),
    /// A percentile of the rounds of wins.
    TtkPercentile(u8),
    /// The compiled matchup gives the ratio, under the metric's name.
    FromGame,
    /// The scenario gives a formula of other metrics, under the metric's name.
    Own,
}

pub(super) struct Definition {
    pub name: &'static str,
    pub scale: Scale,
    pub formula: Formula,
    pub label: Option<(&'static str, &'static str)>,
    pub target_instead: Option<&'static str>,
    pub better: Option<Better>,
}

const fn row(name: &'static str, scale: Scale, formula: Formula) -> Definition {
    Definition { name, scale, formula, label: None, target_instead: None, better: None }
}

const fn health_after(outcome: FightOutcome, side: Side) -> Formula {
    Formula::Quotient(Total::HealthAfter(outcome, side), Total::FullHealthAfter(outcome, side))
}

impl Definition {
    /// Sets the words and the unit that reports show. The default is the name with spaces.
    const fn label(self, words: &'static str, unit: &'static str) -> Self {
        Self { label: Some((words, unit)), ..self }
    }

    /// Marks a metric that depends on the number of fights, and names one that a target can use.
    const fn target_instead(self, name: &'static str) -> Self {
        Self { target_instead: Some(name), ..self }
    }

    const fn better(self, way: Better) -> Self {
        Self { better: Some(way), ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        COMMON.iter().chain(OF_ATTEMPTS).find(|row| row.name == name)
    }
}
