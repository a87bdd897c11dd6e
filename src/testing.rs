//! What the fuzzer and the tests in `tests/` use. All else is private, so that dead code shows.

pub use crate::{
    admission::{CERTIFICATE_FOLDER, answer, registration},
    certificates::issue as issue_certificate,
    cli::{assess, parse, validate},
    operator::admission_hooks,
    registry::{components, definitions},
};
