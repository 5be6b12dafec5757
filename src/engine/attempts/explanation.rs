//! Explains an attempt: its stages, each line-up, and what comes between the fights.

use super::CompiledAttempt;
use super::bounds::seconds;
use crate::engine::Side;
use crate::engine::contract::ExplanationSection;
use crate::engine::contract::Unit::{Plain, Seconds, Share};
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::engine::contract::rounding::round;

pub(super) fn explain(attempt: &CompiledAttempt) -> Vec<ExplanationSection> {
    let mut sections = Explanation::record(|explanation| stages(attempt, explanation));
    for line_up in &attempt.line_ups {
        sections.extend(line_up.fight.explain().into_iter().map(|mut section| {
            if attempt.line_ups.len() > 1 {
                section.title = format!("against {}, {}", line_up.name, section.title);
            }
            section
        }));
    }
    sections.extend(Explanation::record(|explanation| between(attempt, explanation)));
    sections.retain(|section| !section.steps.is_empty());
    sections
}

fn stages(attempt: &CompiledAttempt, explanation: &mut Explanation) {
    let course = &attempt.course;
    explanation.section(format_args!("an attempt"));
    for stage in 0..course.stages.len() {
        for (line_up, chance) in course.chances(stage) {
            let (label, name) = (format!("stage {}", stage + 1), &attempt.line_ups[line_up].name);
            explanation.step(&label, Share, chance, format_args!("the chance that it is {name}"));
        }
    }
    match course.time_limit {
        Some(limit) => {
            let formula = format_args!("the stages repeat, and no fight starts after this");
            explanation.step("time", Seconds, seconds(limit), formula);
            explanation.step("a round takes", Seconds, course.round_seconds, format_args!(""));
        }
        None => {
            let formula = format_args!("how often the stages are begun");
            explanation.step("times", Plain, course.times.into(), formula);
        }
    }
}

fn between(attempt: &CompiledAttempt, explanation: &mut Explanation) {
    let (course, layout) = (&attempt.course, attempt.kernel(0).layout());
    let heroes = || layout.members(Side::Hero);
    let percent = |share: f64| CompactNumber(share * 100.0);
    explanation.section(format_args!("between fights"));
    if course.pause > 0 {
        let formula = format_args!("after a won fight that is not the last");
        explanation.step("pause", Seconds, seconds(course.pause), formula);
    }
    for hero in heroes().filter(|_| course.heal > 0.0) {
        let (name, full) = (&attempt.line_ups[0].fighters[hero], layout.starts[hero]);
        if layout.maximum(hero).is_some() {
            explanation.step(
                "heal",
                Share,
                course.heal,
                format_args!("of the maximum, for {name}"),
            );
        } else {
            let formula = format_args!("round({}% of {full}), for {name}", percent(course.heal));
            explanation.step("heal", Plain, round(course.heal * f64::from(full)), formula);
        }
    }
    if course.rest_below > 0.0 {
        if heroes().len() > 1 || layout.maximum(0).is_some() {
            let formula = format_args!("of the maximum of those who stand, until full");
            explanation.step("rests below", Share, course.rest_below, formula);
        } else {
            let full = layout.start_health[Side::Hero as usize];
            let formula = format_args!("{}% of {full}, until full", percent(course.rest_below));
            explanation.step("rests below", Plain, course.rest_below * full as f64, formula);
        }
        let how = match course.rest_per_second {
            Some(rate) => format!("at {}% of the maximum a second", percent(rate)),
            None => "by the game's own rest".into(),
        };
        explanation.step(
            "longest rest",
            Seconds,
            course.longest_rest_seconds,
            format_args!("{how}"),
        );
    }
    if let Some(death) = course.death {
        let formula = format_args!("then afresh, from the first stage");
        explanation.step("a death takes", Seconds, seconds(death), formula);
    }
}
