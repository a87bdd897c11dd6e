//! Seeded sequences of mistakes on a running platform. `hack/soak` runs many.
//!
//! After each step, nothing of the user's has been changed or deleted, and nothing that ran has been deleted unless the
//! spec asked for that. Then the mistakes are undone, and the platform must be as it began.

mod ending;
mod prerequisites;
mod quiet;
mod spec;
mod steps;
mod subjects;
mod survey;
mod witness;
mod world;

use std::{env, ops::Range, thread};

use anyhow::Context;
use parking_lot::Mutex;

use self::world::World;
use crate::support::*;

const MAX_FAILURES: usize = 5;

#[test]
fn no_sequence_of_mistakes_costs_what_is_running() -> Result<()> {
    let first = number("FIRST_SEED", 1)?;
    let seeds = Mutex::new(first..first + number("SEQUENCES", 5)?);
    let failures = Mutex::new(Vec::new());
    let sandboxes = number("SANDBOXES", 1)?;
    thread::scope(|scope| {
        for _ in 0..sandboxes {
            scope.spawn(|| {
                // A failure spoils its sandbox, so the other seeds get a new one.
                while failures.lock().len() < MAX_FAILURES && !seeds.lock().is_empty() {
                    let Err(failure) = run_in_one_sandbox(&seeds) else { break };
                    println!("{failure:#}");
                    failures.lock().push(failure.to_string());
                }
            });
        }
    });
    assert_eq!(failures.into_inner(), [""; 0]);
    Ok(())
}

fn number(variable: &str, default: u64) -> Result<u64> {
    env::var(variable).map_or(Ok(default), |text| text.parse().with_context(|| format!("{variable} is no number")))
}

/// Takes seeds until none is left or one fails. Each ends where it began, so it does not matter which came before.
fn run_in_one_sandbox(seeds: &Mutex<Range<u64>>) -> Result<()> {
    let mut world = World::start()?;
    let next = || seeds.lock().next();
    while let Some(seed) = next() {
        let mut story = Vec::new();
        let outcome = run(&mut world, seed, &mut story);
        outcome.with_context(|| format!("after\n  {}\n", story.join("\n  "))).context(format!("seed {seed} failed"))?;
        println!("seed {seed} passed");
    }
    Ok(())
}

fn run(world: &mut World, seed: u64, story: &mut Vec<String>) -> Result<()> {
    for step in steps::of(seed) {
        let remark = world.take(&step);
        story.push(format!("{step:?} {}", remark.as_deref().unwrap_or_default()));
        remark?;
        if step.can_move_anything() {
            world.check()?;
        }
    }
    story.push("the mistakes are undone".into());
    world.end()
}
