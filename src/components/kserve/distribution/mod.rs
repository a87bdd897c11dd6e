//! Whose KServe runs, in which release, and the objects that it consists of.

pub mod builtin;
pub mod certificates;
pub mod choice;
pub mod community;
pub mod controllers;
pub mod installation;
pub mod mirrors;
pub mod needs;
pub mod open_data_hub;
pub mod optional_kinds;
pub mod rollout;
pub mod runtimes;
pub mod version;
