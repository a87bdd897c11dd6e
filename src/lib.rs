//! The inside of the `dsc-operator` binary. It is a library only so that tests can reach it: the stable Rust
//! interface is the `dsc-operator-api` crate.
#![doc(hidden)]

pub mod certificates;
pub mod digest;
pub mod manifests;
pub mod object;
pub mod yaml;
