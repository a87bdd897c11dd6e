//! What the stories share. Each starts with `use crate::support::*`.

mod charts;
mod cluster;
mod config;
mod contract;
mod generated;
mod history;
mod lax_crds;
mod platform;
mod routing;
mod snapshot;
mod tenant;
mod tree;

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Context;
pub use anyhow::Result;
pub use sandbox::{kinds::*, *};
pub use serde_json::{Value, json};

pub use self::{
    charts::*, cluster::*, config::*, generated::*, lax_crds::*, platform::*, routing::*, snapshot::*, tenant::*,
    tree::*,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dsc-operator");

pub fn assert_fails_with_one_line(command: &mut Command, words: &str) -> Result<()> {
    let output = command.output()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert!(
        output.status.code() == Some(1) && printed.lines().count() == 1 && printed.contains(words),
        "{words}: {printed}"
    );
    Ok(())
}

/// A path in the test data beside the repository, for a test that is marked `#[ignore = "needs ../shared/data"]`.
pub fn shared_data(path: &str) -> Result<PathBuf> {
    let path = format!("../shared/data/{path}");
    in_repository(&path).canonicalize().with_context(|| format!("this test needs {path}"))
}

/// The program that a variable names, for a test that is marked `#[ignore = "needs THAT_VARIABLE"]`.
pub fn program_in(variable: &str) -> Result<PathBuf> {
    let path = env::var_os(variable).with_context(|| format!("this test needs {variable}"))?;
    Path::new(&path).canonicalize().with_context(|| format!("{variable} names no file: {path:?}"))
}
