//! How KServe comes and goes beside what a cluster has already: another installation, and the users' models.

pub mod adoption;
pub mod edits;
pub mod foreign;
pub mod holds;
pub mod removal;
