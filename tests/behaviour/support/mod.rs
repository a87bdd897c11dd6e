//! What the stories share. Each starts with `use crate::support::*`.

mod cluster;
mod config;
mod contract;
mod history;
mod platform;
mod routing;
mod snapshot;
mod tree;

use std::{
    io::{Write, stderr},
    path::{Path, PathBuf},
    process::Command,
};

pub use anyhow::Result;
pub use sandbox::{kinds::*, *};
pub use serde_json::{Value, json};

pub use self::{cluster::*, config::*, platform::*, routing::*, snapshot::*, tree::*};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dsc-operator");

pub fn assert_fails_with_one_line(command: &mut Command, words: &str) -> Result<()> {
    let output = command.output()?;
    let said = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert!(output.status.code() == Some(1) && said.lines().count() == 1 && said.contains(words), "{words}: {said}");
    Ok(())
}

/// A path in the test data beside the repository. Without it, says that `test` is skipped.
pub fn shared_data(path: &str, test: &str) -> Option<PathBuf> {
    let found = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path).canonicalize().ok();
    if found.is_none() {
        say_skipped(test, &format!("there is no ../shared/data/{path}"));
    }
    found
}

pub fn say_skipped(test: &str, why: &str) {
    // Unlike `eprintln`, this is not hidden when the test passes.
    let _ = writeln!(stderr(), "SKIPPED {test}: {why}");
}
