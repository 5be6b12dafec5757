//! `fightlab replay`.

use std::io::{self, Write};
use std::ops::Range;

use clap::{Args, ValueEnum};

use super::args::{MatchupArg, PlayArgs, ScenarioArgs, count_within};
use super::progress::with_progress;
use super::{CliError, Session, console};
use crate::commands::replay::find::{Sought, find_fight};
use crate::engine::{
    Control, Event, MAX_FIGHTS, Outcome, Plan, Replay as Ending, Runner, Simulation,
};
use crate::report::number::grouped;
use crate::report::replay::FightLog;
use crate::report::table::{Encoding, TableWriter};
use crate::report::text::{counted, matchup_title};
use crate::scenario::{Matchup, Scenario, Settings};

const EXAMPLES: &str = "\
Examples:
  fightlab replay --hero knight --foe ogre --fight 17
  fightlab replay --hero knight --foe ogre --find loss
  fightlab replay --hero knight --foe ogre --count 1000 --format csv > events.csv";

/// How many matchups are listed when one must be chosen.
const MOST_CHOICES: usize = 8;

/// Show one fight of a run, roll by roll
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Replay {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[command(flatten)]
    matchup: MatchupArg,

    /// The number of the fight, from 0
    #[arg(long, value_name = "N", default_value = "0", help_heading = "Which fight")]
    #[arg(value_parser = count_within(0, MAX_FIGHTS - 1), allow_negative_numbers = true)]
    fight: u64,

    /// The first fight of this kind among the run's fights
    #[arg(long, value_name = "KIND", conflicts_with_all = ["fight", "count"], help_heading = "Which fight")]
    find: Option<Kind>,

    /// Show this many fights in a row
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Which fight")]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    count: u64,

    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Loss,
    Win,
    Timeout,
    Shortest,
    Longest,
}

impl Replay {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let mut scenario = self.scenario.load()?;
        self.play.apply(&mut scenario);
        let mut matchups = self.matchup.pick(&scenario)?;
        // `--foe wolf` also keeps the packs with a wolf, and the lone wolf has no other name.
        let is_exact = |matchup: &&Matchup| Some(scenario.foe_name(matchup)) == self.scenario.foe;
        if matchups.iter().any(is_exact) {
            matchups.retain(is_exact);
        }
        let matchup = only_matchup(&scenario, &matchups)?;
        let compiled = scenario.compile(matchup);
        let runner = self.play.runner(session)?;
        let first = match self.find {
            Some(kind) => {
                self.search(kind, compiled.simulation(), scenario.settings(), &runner, session)?
            }
            None => self.fight,
        };
        let fights = first..(first + self.count).min(MAX_FIGHTS);
        let narrator = Narrator {
            simulation: compiled.simulation(),
            plan: scenario.settings().plan(),
            control: &session.control,
            log: FightLog::new(&scenario, matchup),
        };
        match self.scenario.format.encoding() {
            None => narrator.tell(fights),
            Some(encoding) => narrator.tabulate(fights, encoding),
        }
    }

    fn search(
        &self,
        kind: Kind,
        simulation: &dyn Simulation,
        settings: &Settings,
        runner: &Runner,
        session: &Session,
    ) -> Result<u64, CliError> {
        let (sought, noun) = match kind {
            Kind::Loss => (Sought::First(Outcome::Loss), "loss"),
            Kind::Win => (Sought::First(Outcome::Win), "win"),
            Kind::Timeout => (Sought::First(Outcome::Timeout), "timeout"),
            Kind::Shortest => (Sought::Shortest, "fight"),
            Kind::Longest => (Sought::Longest, "fight"),
        };
        let search = || find_fight(sought, simulation, settings, runner);
        let found = with_progress(
            self.scenario.quiet,
            settings.fights,
            || session.control.fights_played(),
            search,
        )?;
        found.ok_or_else(|| {
            let fights = counted(settings.fights, "fight");
            CliError::Message(format!(
                "there is no {noun} in {fights}\nSearch more of them with --fights."
            ))
        })
    }
}

fn only_matchup<'a>(
    scenario: &Scenario,
    matchups: &[&'a Matchup],
) -> Result<&'a Matchup, CliError> {
    if let [only] = matchups {
        return Ok(only);
    }
    let mut lines =
        vec![format!("replay shows one matchup, and there are {}", grouped(matchups.len() as u64))];
    lines.extend(
        matchups
            .iter()
            .take(MOST_CHOICES)
            .map(|matchup| format!("  {}", matchup_title(scenario, matchup))),
    );
    if matchups.len() > MOST_CHOICES {
        lines.push(format!("  and {} more", grouped((matchups.len() - MOST_CHOICES) as u64)));
    }
    let named = matchups.iter().any(|matchup| matchup.name.is_some());
    let by_name = if named { ", and if need be --matchup NAME" } else { "" };
    lines.push(format!("Choose one with --hero NAME --foe NAME{by_name}."));
    Err(CliError::Message(lines.join("\n")))
}

/// Prints fights as they are played, since one may have millions of events.
struct Narrator<'a> {
    simulation: &'a dyn Simulation,
    plan: Plan,
    control: &'a Control,
    log: FightLog<'a>,
}

impl Narrator<'_> {
    fn tell(&self, fights: Range<u64>) -> Result<(), CliError> {
        let (mut out, width) = (console::stdout(), console::width());
        for fight in fights.clone() {
            let gap = if fight == fights.start { "" } else { "\n\n" };
            write!(out, "{gap}{}", self.log.opening(fight, width)).map_err(CliError::Stdout)?;
            let (mut round, mut health) = (None, self.simulation.full_health());
            let ending = self.watch(fight, |event| {
                if round.replace(event.round) != Some(event.round) {
                    write!(out, "{}", self.log.round_heading(event.round, &health, width))?;
                }
                health.clone_from(&event.health);
                write!(out, "{}", self.log.event_text(event, width))
            })?;
            write!(out, "{}", self.log.closing(&ending, width)).map_err(CliError::Stdout)?;
        }
        out.flush().map_err(CliError::Stdout)
    }

    fn tabulate(&self, fights: Range<u64>, encoding: Encoding) -> Result<(), CliError> {
        let table = self.log.table(encoding);
        let mut writer = TableWriter::start(&table, console::stdout()).map_err(CliError::Stdout)?;
        for fight in fights {
            let mut rows = self.log.rows(&table, &self.look_ahead(fight)?.record);
            self.watch(fight, |event| {
                self.log.push(&mut rows, event);
                writer.write(&mut rows)
            })?;
        }
        writer.finish().map(drop).map_err(CliError::Stdout)
    }

    /// Plays a fight in silence, for what must be known before its first event is printed.
    fn look_ahead(&self, fight: u64) -> Result<Ending, CliError> {
        Ok(self.simulation.replay(self.plan, fight, self.control, &mut drop)?)
    }

    fn watch(
        &self,
        fight: u64,
        mut print: impl FnMut(&Event) -> io::Result<()>,
    ) -> Result<Ending, CliError> {
        let mut failure = None;
        let played = self.simulation.replay(self.plan, fight, self.control, &mut |event| {
            if failure.is_none()
                && let Err(error) = print(&event)
            {
                failure = Some(CliError::Stdout(error));
                self.control.stop();
            }
        });
        failure.map_or_else(|| Ok(played?), Err)
    }
}
