//! Who may call a model: what checks its callers, and the refusal of a model that nothing would protect.

pub mod annotation;
pub mod authentication;
pub mod authorization;
pub mod refusals;
pub mod report;
