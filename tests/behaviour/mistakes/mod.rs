//! No mistake costs what is running: a story for each rule of the engine, and seeded sequences of mistakes.

mod acts;
mod policy;

mod seeded;
