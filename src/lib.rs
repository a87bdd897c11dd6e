//! The inside of the `dsc-operator` binary. It is a library only so that tests can reach it.
#![doc(hidden)]

// Each module imports only those above it.
mod terminal;

mod certificates;
mod logging;

mod admission;
mod guard;

mod platform;

mod prerequisites;

mod workloads;

mod components;
mod services;

mod registry;

mod operator;

mod cli;

pub mod testing;

pub use cli::Cli;
