//! The inside of the `dsc-operator` binary. It is a library only so that tests can reach it: the stable Rust
//! interface is the `dsc-operator-api` crate.
#![doc(hidden)]

pub mod digest;
pub mod object;
