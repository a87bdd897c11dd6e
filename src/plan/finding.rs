//! What a pass has to say. Findings about one condition are merged when the status is written.

use crate::{
    observe::Verdict,
    retry::{Class, Failure},
};

/// The condition for everything that has none of its own.
pub const PROVISIONING: &str = "ProvisioningSucceeded";

/// From harmless to worst. Only the last two keep a resource from Ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Fine,
    /// Switched off, or left to the user.
    Off,
    Warning,
    /// May mend without the user.
    Waiting,
    /// Cannot mend until an input changes.
    Stalled,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub condition: String,
    pub level: Level,
    pub reason: String,
    pub message: String,
    /// It only passes on how a child resource stands.
    pub is_of_child: bool,
}

impl Finding {
    pub fn new(level: Level, condition: &str, reason: &str, message: impl Into<String>) -> Self {
        Self { condition: condition.into(), level, reason: reason.into(), message: message.into(), is_of_child: false }
    }

    pub fn fine(condition: &str, message: impl Into<String>) -> Self {
        Self::new(Level::Fine, condition, "Ready", message)
    }

    pub fn off(condition: &str, reason: &str, message: impl Into<String>) -> Self {
        Self::new(Level::Off, condition, reason, message)
    }

    pub fn waiting(reason: &str, message: impl Into<String>) -> Self {
        Self::new(Level::Waiting, PROVISIONING, reason, message)
    }

    pub fn stalled(reason: &str, message: impl Into<String>) -> Self {
        Self::new(Level::Stalled, PROVISIONING, reason, message)
    }

    /// The same finding under another condition.
    pub fn under(self, condition: &str) -> Self {
        Self { condition: condition.into(), ..self }
    }

    pub fn of_child(self) -> Self {
        Self { is_of_child: true, ..self }
    }

    pub fn because(self, reason: &str) -> Self {
        Self { reason: reason.into(), ..self }
    }

    /// A prerequisite is never Stalled, even when it has failed: it may recover, and Flux gives up on Stalled.
    pub fn of(condition: &str, verdict: &Verdict) -> Self {
        let finding = match verdict {
            Verdict::Ready(what) => return Self::fine(condition, what),
            Verdict::Absent(what) => Self::waiting("MissingOperator", what),
            Verdict::Progressing(what) | Verdict::Failed(what) => Self::waiting("NotReady", what),
            Verdict::Unknown(failure) => Self { level: Level::Waiting, ..failure.into() },
        };
        finding.under(condition)
    }

    pub fn blocks(&self) -> bool {
        self.level >= Level::Waiting
    }
}

impl From<&Failure> for Finding {
    fn from(failure: &Failure) -> Self {
        match failure.class {
            Class::NotYet => Self::waiting("Applying", failure.to_string()),
            Class::Passing => Self::waiting("Error", format!("{failure} (retrying)")),
            Class::Denied => Self::waiting("AccessDenied", failure.to_string()),
            Class::Impossible => Self::stalled("Refused", failure.to_string()),
        }
    }
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        (&failure).into()
    }
}
