//! What a controller has to say. All conditions of one type are merged into one when the status is written.

use dsc_operator_api::{
    Reason,
    status::{self, ConditionStatus, PROVISIONING},
};
use serde::Serialize;

use crate::{Class, Failure, Refusal};

/// From harmless to worst. Only the last two keep a resource from Ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Severity {
    Ok,
    /// Switched off, or left to the user.
    Info,
    Warning,
    /// May mend without the user.
    Waiting,
    /// Cannot mend until something changes.
    Stalled,
}

impl Severity {
    /// The `severity` field of a false condition. One that has none keeps its resource from Ready.
    pub(crate) fn field(self) -> Option<&'static str> {
        match self {
            Self::Info => Some("Info"),
            Self::Warning => Some("Warning"),
            _ => None,
        }
    }

    /// The severity of a condition in a status. A status does not tell `Stalled` from `Waiting`, so both read as
    /// `Waiting`.
    pub fn of(stored: &status::Condition) -> Self {
        let named = [Self::Info, Self::Warning].into_iter().find(|known| known.field() == stored.severity.as_deref());
        if stored.status == ConditionStatus::True { Self::Ok } else { named.unwrap_or(Self::Waiting) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Condition {
    #[serde(rename = "type")]
    pub type_: String,
    pub severity: Severity,
    pub reason: Reason,
    pub message: String,
    /// It repeats another condition of the same plan, so `Ready` leaves its message out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_copy: bool,
    /// It only passes on how a child resource stands.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_from_child: bool,
}

impl Condition {
    pub fn new(severity: Severity, type_: &str, reason: Reason, message: impl Into<String>) -> Self {
        Self { type_: type_.into(), severity, reason, message: message.into(), is_copy: false, is_from_child: false }
    }

    pub fn ok(type_: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Ok, type_, Reason::Ready, message)
    }

    pub fn info(type_: &str, reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, type_, reason, message)
    }

    pub fn warning(type_: &str, reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, type_, reason, message)
    }

    pub fn waiting(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Severity::Waiting, PROVISIONING, reason, message)
    }

    pub fn stalled(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Severity::Stalled, PROVISIONING, reason, message)
    }

    pub fn with_type(self, type_: &str) -> Self {
        Self { type_: type_.into(), ..self }
    }

    pub fn with_reason(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// The same under a second type.
    pub fn copy_as(&self, type_: &str) -> Self {
        Self { is_copy: true, ..self.clone().with_type(type_) }
    }

    pub fn blocks_ready(&self) -> bool {
        self.severity >= Severity::Waiting
    }
}

impl From<&status::Condition> for Condition {
    fn from(stored: &status::Condition) -> Self {
        let or = |text: &str, default: &str| if text.is_empty() { default } else { text }.to_owned();
        let reason = Reason::from(&*or(&stored.reason, status::READY));
        Self::new(Severity::of(stored), &stored.type_, reason, or(&stored.message, &stored.type_))
    }
}

impl From<&Failure> for Condition {
    fn from(failure: &Failure) -> Self {
        match failure.class {
            Class::NotFound => Self::waiting(Reason::Applying, failure.to_string()),
            Class::Transient => Self::waiting(Reason::Error, format!("{failure} (retrying)")),
            Class::Forbidden => Self::waiting(Reason::AccessDenied, failure.to_string()),
            Class::Terminal if failure.refusal == Some(Refusal::Quota) => {
                Self::stalled(Reason::QuotaExceeded, failure.to_string())
            }
            Class::Terminal => Self::stalled(Reason::Refused, failure.to_string()),
        }
    }
}

impl From<Failure> for Condition {
    fn from(failure: Failure) -> Self {
        (&failure).into()
    }
}
