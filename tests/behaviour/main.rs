//! The operator's binary on a real API server, seen only from outside. Each test has a cluster of its own.

mod support;

mod admission;
mod all_components;
mod arrival;
mod authorization;
mod certificates;
mod check;
mod components;
mod drift;
mod duplicates;
mod errors;
mod explaining;
mod folder_manifests;
mod foreign;
mod health;
mod install;
mod kserve;
mod manifests_commands;
mod mesh;
mod meshes;
mod process;
mod quiet;
mod real_kserve;
mod real_manifests;
mod removal;
mod revisions;
mod routing;
mod secret_generator;
mod services;
mod status;
mod takeover;
mod trusted_bundle;
mod versions;
mod waiting;
