//! The inside of the `dsc-operator` binary. It is a library only so that tests can reach it: the stable Rust
//! interface is the `dsc-operator-api` crate.
#![doc(hidden)]

pub mod apply;
pub mod catalog;
pub mod certificates;
pub mod check;
pub mod cli;
pub mod cluster;
pub mod controllers;
pub mod digest;
pub mod download;
pub mod duties;
pub mod health;
pub mod input;
pub mod kinds;
pub mod leader;
pub mod logging;
pub mod manifests;
pub mod marks;
pub mod metrics;
pub mod object;
pub mod observe;
pub mod operator;
pub mod overview;
pub mod plan;
pub mod preview;
pub mod quantity;
pub mod retry;
pub mod serve;
pub mod settings;
pub mod status;
pub mod webhook;
pub mod yaml;
