//! How messages speak of fields and values.

use serde_json::Value;

use crate::cli::input;

const MAX_SHOWN: usize = 80;

/// A JSON pointer as people write it: `spec.manifests[0].uri`, `metadata.labels["a.b/c"]`.
pub fn path(pointer: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let step = |key: String| match key {
        _ if key.parse::<usize>().is_ok() => format!("[{key}]"),
        _ if (1..MAX_SHOWN).contains(&key.len()) && key.chars().all(is_plain) => format!(".{key}"),
        _ => format!("[{}]", quote(&key)),
    };
    input::keys(pointer).map(step).collect::<String>().trim_start_matches('.').into()
}

/// A value in a few words, on one line.
pub fn show(value: &Value) -> String {
    match value {
        Value::Object(_) => "a block of fields".into(),
        Value::Array(_) => "a list".into(),
        Value::String(text) => quote(text),
        _ => value.to_string(),
    }
}

fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The candidate that `word` is most likely a misspelling of, or the start of.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(MAX_SHOWN).collect::<String>().to_lowercase();
    let close = candidates.filter_map(|candidate| {
        let lower = candidate.to_lowercase();
        let distance = strsim::osa_distance(&word, &lower);
        (distance <= lower.len().div_ceil(3) || word.len() > 3 && lower.starts_with(&word))
            .then_some((distance, candidate))
    });
    close.min().map(|(_, candidate)| candidate)
}

pub fn did_you_mean(right: Option<&str>) -> String {
    right.map(|right| format!("; did you mean {}?", quote(right))).unwrap_or_default()
}
