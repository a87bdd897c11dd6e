use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// What [`Quantity::amount`] reads, or nothing.
pub(crate) const EXACT_OR_EMPTY: &str =
    r"^([+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?)?$";

/// An amount such as `2`, `500m` or `5Gi`, kept as it was written.
///
/// The types of k8s-openapi do not fit: its `Quantity` has the schema of a string, and its `IntOrString` ends at 2 GiB.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Quantity {
    Number(i64),
    Text(String),
}

impl Quantity {
    /// Its value in its unit, such as bytes or cores. `None` if Kubernetes would refuse it, or it is too large to hold.
    ///
    /// A decimal number is followed by at most one of a binary suffix, a decimal suffix and a whole exponent.
    pub fn amount(&self) -> Option<f64> {
        let text = match self {
            Self::Number(number) => return Some(*number as f64),
            Self::Text(text) => text,
        };
        let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let power = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|index| index as i32);
        let binary = power(&["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]).map(|power| 1024_f64.powi(power));
        let decimal = power(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]).map(|power| 1e3_f64.powi(power - 3));
        let amount = match binary.or(decimal) {
            Some(factor) => number.parse::<f64>().ok()? * factor,
            None => text.parse().ok().filter(|_| suffix.starts_with(['e', 'E']))?,
        };
        amount.is_finite().then_some(amount)
    }
}

impl Default for Quantity {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl From<&str> for Quantity {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

impl JsonSchema for Quantity {
    fn schema_name() -> Cow<'static, str> {
        "Quantity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        // As released, and as in every Go operator's CRD, the exponent may have a fraction here.
        const NUMBER: &str = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)";
        json_schema!({
            "x-kubernetes-int-or-string": true,
            "pattern": format!("^{NUMBER}([KMGTPE]i|[numkMGTPE]|[eE]{NUMBER})?$"),
        })
    }
}
