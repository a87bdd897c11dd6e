//! The steps that a seed stands for. They depend on nothing else, and one that finds nothing to act on does nothing.

use std::fmt;

use super::{
    prerequisites::Prerequisite,
    spec::{Field, OTHER},
    subjects::{self, Subject},
};
use crate::{
    mistakes::policy::{REFUSED, Verb},
    support::*,
};

const LENGTH: usize = 5;
const WORDS: [&str; 3] = ["not during the freeze", "the spec is immutable until Monday", "forbidden by the auditors"];

#[derive(Debug)]
pub enum Step {
    /// Changes the spec, and applies the DSCI and the DSC, also if they were deleted.
    Set(Field, String),
    Deny(Verb, String, &'static str),
    LiftPolicies,
    /// The user makes an object under a name that the operator may come to want.
    Namesake(Named),
    /// The user's object takes the place of ours.
    Supplant(Choice),
    /// The user copies ours, with all its labels and annotations, under a new name or to another namespace.
    Copy(Choice, Destination),
    /// A tenant makes a look-alike of all that the operator searches for, and a copy of all that it has made.
    LookAlikes,
    OptOut(Choice),
    DeleteObject(Choice),
    Delete(Named, Cascade),
    LoseStatus(Named),
    /// Of one resource with its objects, or of all.
    Restore(Option<Named>),
    Lose(Prerequisite),
    RegainPrerequisites,
    StopOperator,
    StartOperator,
}

impl Step {
    /// Checks are most of a sequence's time. What happens after a step without one is seen by the next.
    pub fn can_move_anything(&self) -> bool {
        !matches!(self, Self::Deny(..) | Self::StopOperator)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Beside,
    Elsewhere,
}

pub struct Named(pub Id<'static>);

impl fmt::Debug for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// One of our objects of a kind, if possible one of this resource's.
pub struct Choice {
    pub kind: Kind<'static>,
    pub resource: Id<'static>,
    pub index: usize,
}

impl fmt::Debug for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {}", self.kind.name)
    }
}

pub fn of(seed: u64) -> Vec<Step> {
    let mut dice = Dice(seed);
    let (focus, mut steps) = (dice.pick(subjects::ALL), Vec::new());
    for _ in 0..LENGTH {
        let subject = if dice.below(5) == 0 { dice.pick(subjects::ALL) } else { focus };
        steps.extend(match dice.below(20) {
            0..=6 => vec![edit(&mut dice, subject, seed)],
            7..=15 => vec![mistake(&mut dice, subject)],
            16 => vec![if dice.below(2) == 0 { Step::LiftPolicies } else { Step::RegainPrerequisites }],
            _ => outage(&mut dice, subject, seed),
        });
    }
    // Not within an outage, whose steps stay together.
    if dice.below(2) == 0 {
        steps.insert(if dice.below(2) == 0 { 0 } else { steps.len() }, Step::LookAlikes);
    }
    steps
}

/// Two things that the operator hears of only together.
fn outage(dice: &mut Dice, subject: &Subject, seed: u64) -> Vec<Step> {
    let resource = Named(subject.resources[0]);
    let first = match dice.below(8) {
        0 => Step::Restore(None),
        1 => Step::Restore(Some(resource)),
        2 => Step::LoseStatus(resource),
        3 => Step::Supplant(choice(dice, subject)),
        4 => Step::OptOut(choice(dice, subject)),
        5 => edit(dice, subject, seed),
        _ => mistake(dice, subject),
    };
    let second = if dice.below(3) == 0 { mistake(dice, subject) } else { edit(dice, subject, seed) };
    vec![Step::StopOperator, first, second, Step::StartOperator]
}

fn edit(dice: &mut Dice, subject: &Subject, seed: u64) -> Step {
    if dice.below(2) == 0 {
        let (field, values) = dice.pick(subject.choices);
        return Step::Set(*field, (*dice.pick(values)).into());
    }
    let field = *dice.pick(subject.names);
    // A namespace is never deleted, so only a new name is sure to be missing.
    let valid = if field.is_namespace() { format!("{OTHER}-{seed}") } else { OTHER.into() };
    let impossible = *dice.pick(&["not_a_name", "Not a name", "a/b/c", ".."]);
    Step::Set(field, (*dice.pick(&[&valid, &valid, REFUSED, REFUSED, impossible])).into())
}

fn mistake(dice: &mut Dice, subject: &Subject) -> Step {
    let resource = *dice.pick(&subject.resources);
    match dice.below(16) {
        0..=4 => {
            let own = [plural(resource.kind), "namespaces".into()];
            let what = if dice.below(6) == 0 { dice.pick(&own).clone() } else { dice.pick(subject.kinds).1.into() };
            Step::Deny(*dice.pick(&[Verb::Create, Verb::Update, Verb::Delete]), what, dice.pick::<&str>(&WORDS))
        }
        5 => Step::Namesake(Named(*dice.pick(subject.vacancies))),
        6 => Step::Copy(choice(dice, subject), *dice.pick(&[Destination::Beside, Destination::Elsewhere])),
        7 | 8 => Step::OptOut(choice(dice, subject)),
        9 => Step::DeleteObject(choice(dice, subject)),
        10..=12 => {
            Step::Delete(Named(resource), *dice.pick(&[Cascade::Background, Cascade::Foreground, Cascade::Orphan]))
        }
        13 => Step::LoseStatus(Named(resource)),
        _ => Step::Lose(*dice.pick(subject.prerequisites)),
    }
}

fn choice(dice: &mut Dice, subject: &Subject) -> Choice {
    Choice { kind: dice.pick(subject.kinds).0, resource: subject.resources[0], index: dice.below(12) }
}

fn plural(kind: Kind) -> String {
    match kind.name.to_lowercase() {
        name if name.ends_with("ry") => name.replace("ry", "ries"),
        name if name.ends_with("sh") => name + "es",
        name => name + "s",
    }
}

/// SplitMix64, in which neighbouring seeds have nothing in common.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d049bb133111eb);
        (mixed >> 33) as usize % limit
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}
