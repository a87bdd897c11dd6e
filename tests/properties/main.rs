//! What holds of the pure steps for any input. The seed is fixed, so a failure comes back on each run.
#![cfg(test)]

mod inputs;
mod ownership;

use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

/// `PROPTEST_CASES` asks for more cases.
fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1564), failure_persistence: None, ..ProptestConfig::default() }
}
