//! No mistake costs what is running: a story for each rule of the engine, and seeded sequences of mistakes.

mod acts;
mod policy;

mod lost_prerequisites;
mod make_before_break;
mod ownership;
mod parents;
mod readiness;
mod refusals;
mod removal_order;
mod restores;
mod seeded;
mod tenants;
