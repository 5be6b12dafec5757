//! The chief figures of one matchup.

use crate::analysis::{Headline, Interval};

#[derive(Clone, Copy)]
pub(crate) struct Figures {
    pub fights: u64,
    pub wins: u64,
    pub timeouts: u64,
    pub win_rate: Interval,
    pub ttk_mean: Option<f64>,
    pub ttk_range: Option<(f64, f64)>,
    pub ttd_mean: Option<f64>,
    pub health_left_mean: Option<f64>,
    pub bloodless: bool,
}

impl Figures {
    pub(super) fn of(headline: &Headline) -> Self {
        Self {
            fights: headline.fights,
            wins: headline.wins,
            timeouts: headline.timeouts,
            win_rate: headline.win_rate,
            ttk_mean: headline.ttk_mean,
            ttk_range: headline.ttk_range,
            ttd_mean: headline.ttd_mean,
            health_left_mean: headline.health_left_mean,
            bloodless: headline.bloodless,
        }
    }

    pub fn timeout_rate(&self) -> f64 {
        self.timeouts as f64 / self.fights as f64
    }
}
