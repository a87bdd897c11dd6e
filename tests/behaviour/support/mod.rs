//! What the stories share. Each starts with `use crate::support::*`.

mod cluster;
mod contract;
mod platform;
mod snapshot;
mod tree;

use std::{
    io::{Write, stderr},
    path::{Path, PathBuf},
};

pub use anyhow::Result;
pub use sandbox::{kinds::*, *};
pub use serde_json::{Value, json};

pub use self::{cluster::*, platform::*, snapshot::*, tree::*};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dsc-operator");

/// A path in the test data beside the repository. Without it, says that `test` is skipped.
pub fn shared_data(path: &str, test: &str) -> Option<PathBuf> {
    let found = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path).canonicalize().ok();
    if found.is_none() {
        // Unlike `eprintln`, this is not hidden when the test passes.
        let _ = writeln!(stderr(), "SKIPPED {test}: there is no ../shared/data/{path}");
    }
    found
}
