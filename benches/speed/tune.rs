//! How fast and how surely `tune` finds an answer, as the built program on two threads.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use fightlab::{RunOptions, Scenario, run};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::{Table, Value};

use crate::grinweld::oracle::exact::Exact;
use crate::grinweld::oracle::fighters::{Duel, Foe};
use crate::support::{Project, Row, finish, rows};

/// `SCRAMBLES=3` in the environment gives a quick look.
const SCRAMBLES: usize = 20;

/// Bounds are set around the scrambled value, and are the same for all: they say nothing of the way back.
const AMOUNT_BOUNDS: &str = "{ scale = [0.6, 1.6] }";
const CLASS_BOUNDS: &str = "{ offset = [-4, 4] }";

/// A shipped scenario, and how to upset it.
struct Subject {
    file: &'static str,
    /// Fields that are scrambled by up to 30%, wherever they are above 10, the most that a default is.
    amounts: &'static [&'static str],
    /// Fields that are scrambled by up to 3.
    classes: &'static [&'static str],
    scrambled: usize,
    /// What tells the builds apart.
    build: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    /// Only the scrambled values may change, and each matchup must come back to about its shipped win rate.
    Restore,
    /// Every value of those fields may change, and all matchups must fit one band that the shipped ones overflow.
    Rebalance,
}

const LAUNCH: Subject = Subject {
    file: "scenarios/grinweld/launch.toml",
    amounts: &["health", "power", "vit", "str", "ntl"],
    classes: &["wc", "sc", "ac"],
    scrambled: 16,
    build: "hero.build",
};

pub fn ogre() {
    let reference = include_str!("../../scenarios/grinweld/reference.toml").parse().unwrap();
    let text = without_intent(reference).to_string()
        + "[[targets]]\nwin_rate = { min = 0.59, max = 0.61 }";
    let project = Project::with(&text);
    let mut times = Vec::new();
    let mut answers = BTreeMap::<u64, usize>::new();
    for seed in 1..=9 {
        let flags = format!("tune --vary monsters.ogre.power=100:900 --seed {seed}");
        let (code, rows, seconds) = fightlab(&project, &flags);
        assert_eq!(code, 0);
        times.push(seconds);
        *answers.entry(rows[0]["after"].parse().unwrap()).or_default() += 1;
    }
    println!("  seconds over 9 seeds: {}", summary(times, 2));
    for (power, seeds) in answers {
        let mut duel = Duel::reference();
        let Foe::Monster(ogre) = &mut duel.foe else { panic!("the reference foe is a monster") };
        ogre.power = power as _;
        let win_rate = Exact::solve(&duel).win_rate();
        println!(
            "  power {power} on {seeds} seeds; the exact solver gives a win rate of {win_rate:.5}"
        );
        assert!((0.592..=0.608).contains(&win_rate), "that is not a tenth of the band inside it");
    }
}

pub fn restore_launch() {
    LAUNCH.measure(Task::Restore);
}

pub fn rebalance_launch() {
    LAUNCH.measure(Task::Rebalance);
}

/// Moves every variable of the launch by up to 20%. Their bounds lie around the scrambled values.
pub fn curves() {
    let shipped: Table = include_str!("../../scenarios/grinweld/curves.toml").parse().unwrap();
    measure_scrambles(|seed| {
        let (mut scenario, mut luck) = (shipped.clone(), Xoshiro256PlusPlus::seed_from_u64(seed));
        for (_, value) in scenario["variables"].as_table_mut().unwrap() {
            let before = value.as_float().or(value.as_integer().map(|it| it as f64)).unwrap();
            *value = Value::Float(before * luck.random_range(0.8..=1.2));
        }
        scenario.to_string()
    });
}

pub fn restore_helbreath() {
    let amounts = &["health", "defence", "hit_ratio", "attack_ms"];
    let file = "scenarios/helbreath/builds.toml";
    Subject { file, amounts, classes: &[], scrambled: 6, build: "hero" }.measure(Task::Restore);
}

pub fn restore_stoneshard() {
    let (file, amounts) = ("scenarios/stoneshard/builds.toml", &["health", "accuracy"]);
    Subject { file, amounts, classes: &[], scrambled: 6, build: "hero" }.measure(Task::Restore);
}

impl Subject {
    fn measure(&self, task: Task) {
        let shipped = self.resolved();
        let targets = self.targets(&shipped, task);
        measure_scrambles(|seed| self.scramble(&shipped, task, seed) + &targets);
    }

    /// The scenario as one table, with its rosters read and nothing inherited.
    fn resolved(&self) -> Table {
        let (project, root) = (Project::empty(), Path::new(env!("CARGO_MANIFEST_DIR")));
        let ran = finish(project.command("run --fights 1 --out out").arg(root.join(self.file)));
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        without_intent(serde_json::from_str(&project.read("out/run.json")).unwrap())
    }

    /// Bands of 20 points, and a spread between builds of the next 5 points above the shipped one.
    fn targets(&self, shipped: &Table, task: Task) -> String {
        let mut scenario = Scenario::parse(&shipped.to_string()).unwrap();
        scenario.set("fights=20000").unwrap();
        let (mut text, mut builds) = (String::new(), BTreeMap::<&str, Vec<f64>>::new());
        let results = run(&scenario, &RunOptions::default()).unwrap();
        for result in &results {
            let (hero, win_rate) = (result.hero(), result.metric("win_rate").unwrap());
            let tag = |tag: &str| shipped["heroes"][hero]["tags"][tag].as_str().unwrap();
            let build = self.build.strip_prefix("hero.").map_or(hero, tag);
            builds.entry(build).or_default().push(win_rate);
            let centre = ((win_rate * 20.0).round() * 5.0).clamp(10.0, 90.0);
            let foes: Vec<&str> = result.foe().split(" + ").collect();
            let foe = if foes.len() == 1 { format!("{:?}", foes[0]) } else { format!("{foes:?}") };
            let (min, max) = (centre - 10.0, centre + 10.0);
            text += &format!(
                "[[targets]]\nhero = {hero:?}\nfoe = {foe}\nwin_rate = {{ min = '{min}%', max = '{max}%' }}\n"
            );
        }
        if task == Task::Rebalance {
            text = "[[targets]]\nwin_rate = { min = 0.6, max = 0.8 }\n".into();
        }
        let means = builds.values().map(|rates| rates.iter().sum::<f64>() / rates.len() as f64);
        let spread = means.clone().fold(0.0, f64::max) - means.fold(1.0, f64::min);
        let spread = (spread / 0.8 * 20.0).ceil().min(20.0) * 5.0;
        println!("  {} matchups; builds may differ by {spread} points", results.len());
        format!(
            "{text}[[targets]]\nmean_by = [{:?}]\nwin_rate = {{ spread = '{spread}%' }}\n",
            self.build
        )
    }

    /// The scenario with some values scrambled, and its `[tune]`.
    fn scramble(&self, shipped: &Table, task: Task, seed: u64) -> String {
        let (mut scenario, mut luck) = (shipped.clone(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut values = Vec::new();
        for section in ["heroes", "monsters"] {
            for (name, fighter) in shipped[section].as_table().unwrap() {
                let fields = self.amounts.iter().chain(self.classes);
                let is_in_use = |field: &&&str| {
                    let unused = if self.classes.contains(field) { 0 } else { 10 };
                    fighter
                        .get(**field)
                        .and_then(Value::as_integer)
                        .is_some_and(|value| value > unused)
                };
                values.extend(fields.filter(is_in_use).map(|&field| (section, name, field)));
            }
        }
        values.shuffle(&mut luck);
        let mut tune = String::from("[tune]\n");
        for (nth, (section, name, field)) in values.into_iter().enumerate() {
            let (value, is_class) =
                (&mut scenario[section][name][field], self.classes.contains(&field));
            if nth < self.scrambled {
                let before = value.as_integer().unwrap();
                *value = Value::Integer(if is_class {
                    let step = luck.random_range(1..=3) * if luck.random() { 1 } else { -1 };
                    i64::max(before + step, 0)
                } else {
                    (before as f64 * luck.random_range(0.7..=1.3)).round() as i64
                });
            } else if task == Task::Restore {
                break;
            }
            tune += &format!(
                "'{section}.{name}.{field}' = {}\n",
                if is_class { CLASS_BOUNDS } else { AMOUNT_BOUNDS }
            );
        }
        scenario.to_string() + &tune
    }
}

/// Tunes the scenario that each seed gives, unless it already passes `check`.
fn measure_scrambles(scrambled: impl Fn(u64) -> String) {
    let wanted = std::env::var("SCRAMBLES").map_or(SCRAMBLES, |count| count.parse().unwrap());
    let project = Project::empty();
    let passes = || fightlab(&project, "check --no-baseline --seed 77").0 == 0;
    let (mut passed, mut times, mut changed, mut rooms) = (0, Vec::new(), Vec::new(), Vec::new());
    for seed in 0.. {
        if times.len() == wanted {
            break;
        }
        project.write("fightlab.toml", &scrambled(seed));
        if fightlab(&project, "check --no-baseline --max-fights 100k").0 != 1 {
            continue;
        }
        let (code, rows, seconds) = fightlab(&project, "tune --write");
        if code == 0 && passes() {
            passed += 1;
            rooms.push(100.0 * rows.iter().filter_map(room).fold(1.0, f64::min));
        } else {
            println!("  scramble {seed} still fails; tune's exit code was {code}");
        }
        times.push(seconds);
        changed.push(rows.iter().filter(|row| row["status"] == "changed").count() as f64);
    }
    println!("  {passed} of {wanted} failing scrambles pass `check` afterwards, on a third seed");
    println!("  seconds: {}", summary(times, 1));
    println!("  values changed: {}", summary(changed, 0));
    println!("  least room in any band, in percent of it: {}", summary(rooms, 1));
}

fn without_intent(mut scenario: Table) -> Table {
    scenario.retain(|key, _| !["targets", "tolerances", "tune", "sweep"].contains(&key));
    scenario
}

/// The exit code, the rows of standard output, and the seconds from start to end.
fn fightlab(project: &Project, arguments: &str) -> (i32, Vec<Row>, f64) {
    let started = Instant::now();
    let ran = project.verdict(&format!("{arguments} --threads 2 --format csv"));
    let seconds = started.elapsed().as_secs_f64();
    (ran.code.unwrap(), rows(&ran.stdout), seconds)
}

/// How far inside its band a win rate or a spread landed, as a share of the band. 0 and 100% are no ends.
fn room(row: &Row) -> Option<f64> {
    let number = |column: &str| row[column].parse::<f64>().ok().filter(|_| row["kind"] == "target");
    let (after, min, max) = (number("after")?, number("min").unwrap_or(0.0), number("max")?);
    let rooms = [(min > 0.0).then_some(after - min), (max != 1.0).then_some(max - after)];
    Some(rooms.into_iter().flatten().reduce(f64::min)? / (max - min))
}

fn summary(mut values: Vec<f64>, decimals: usize) -> String {
    values.sort_by(f64::total_cmp);
    let (Some(least), Some(most)) = (values.first(), values.last()) else { return "none".into() };
    format!(
        "median {:.decimals$}, from {least:.decimals$} to {most:.decimals$}",
        values[values.len() / 2]
    )
}
