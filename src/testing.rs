//! What the fuzzer and the tests in `tests/` use. All else is private, so that dead code shows.

pub use crate::{
    admission::{CERTIFICATE_FOLDER, Calls, answer, registration},
    certificates::issue as issue_certificate,
    cli::{assess, parse, validate},
    registry::{admission_hooks, components, definitions_of_both},
};
