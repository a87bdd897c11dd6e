//! Placeholders, and putting values in their place.

use std::collections::BTreeMap;

use dsc_operator_engine::json::JsonExt;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};

/// Starts every token. Tokens have only lower-case letters and digits, so kustomize never quotes, folds or splits one.
pub const MARK: &str = "dscparameter";

/// What stands in for the placeholder at `index`.
pub fn token(index: usize) -> String {
    format!("{MARK}{index}x")
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Placeholder {
    pub key: String,
    /// The params file's own value, if it has the key.
    pub default: Option<String>,
    pub may_be_empty: bool,
}

pub struct Filler<'a> {
    /// Each placeholder's key and value.
    slots: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> Filler<'a> {
    pub fn new(placeholders: &'a [Placeholder], values: &'a BTreeMap<String, String>) -> Self {
        let slot = |placeholder: &'a Placeholder| {
            let given = values.get(&placeholder.key).filter(|value| placeholder.may_be_empty || !value.is_empty());
            (placeholder.key.as_str(), given.or(placeholder.default.as_ref()).map(String::as_str))
        };
        Self { slots: placeholders.iter().map(slot).collect() }
    }

    /// Parses and fills one render's manifests.
    pub fn manifests(&self, texts: &[&str]) -> Vec<Value> {
        let mut renames = Vec::new();
        let parse = |text: &&str| {
            let mut object: Value = serde_json::from_str(text).expect("it was parsed when it was rendered");
            if text.contains(MARK) {
                let old_hash = name_hash(&object).filter(|hash| object.text("/metadata/name").ends_with(hash));
                self.fill(&mut object);
                renames.extend(old_hash.zip(name_hash(&object)));
            }
            object
        };
        let mut objects: Vec<_> = texts.iter().map(parse).collect();
        for (old_hash, new_hash) in &renames {
            for (object, _) in objects.iter_mut().zip(texts).filter(|(_, text)| text.contains(old_hash)) {
                replace(object, old_hash, new_hash);
            }
        }
        objects
    }

    fn fill(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.contains(MARK) => *text = self.fill_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.fill(item)),
            Value::Object(fields) => {
                fields.retain(|key, value| !self.is_unset_line(key, value));
                fields.values_mut().for_each(|value| self.fill(value));
            }
            _ => {}
        }
    }

    /// Whether this entry exists only because a line was added to a params file, for a value that was not given.
    fn is_unset_line(&self, key: &str, value: &Value) -> bool {
        self.slots.iter().enumerate().any(|(index, slot)| *slot == (key, None) && *value == token(index))
    }

    /// Reads the text once, so that a value is never searched for tokens.
    fn fill_text(&self, text: &str) -> String {
        // In a JSON document a token can only be inside a string, which the value must not be able to end.
        let is_json = serde_json::from_str::<IgnoredAny>(text).is_ok();
        let mut parts = text.split(MARK);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match self.value_at_start_of(part) {
                Some((value, rest)) if is_json => {
                    let quoted = Value::from(value).to_string();
                    filled.extend([&quoted[1..quoted.len() - 1], rest]);
                }
                Some((value, rest)) => filled.extend([value, rest]),
                None => filled.extend([MARK, part]),
            }
        }
        filled
    }

    fn value_at_start_of<'t>(&self, after_mark: &'t str) -> Option<(&'a str, &'t str)> {
        let (index, rest) = after_mark.split_once('x')?;
        let (_, value) = self.slots.get(index.parse::<usize>().ok()?)?;
        Some((value.unwrap_or_default(), rest))
    }
}

/// The suffix that kustomize gives a generated ConfigMap's name. It follows the data, so a new value rolls the pods
/// that use it, and an installation made by upstream has the same names.
fn name_hash(object: &Value) -> Option<String> {
    if object["kind"] != "ConfigMap" || object.text("/apiVersion").contains('/') {
        return None;
    }
    let mut hashed = json!({"data": object.get("data")?, "kind": "ConfigMap", "name": ""});
    if let Some(binary) = object.get("binaryData") {
        hashed["binaryData"] = binary.clone();
    }
    hashed.sort_all_objects();
    let as_go_writes_it = ['<', '>', '&', '\u{2028}', '\u{2029}']
        .into_iter()
        .fold(hashed.to_string(), |text, sign| text.replace(sign, &format!("\\u{:04x}", u32::from(sign))));
    // Kustomize swaps these digits, so that a hash spells no word.
    let encode = |digit| match digit {
        '0' => 'g',
        '1' => 'h',
        '3' => 'k',
        'a' => 'm',
        'e' => 't',
        other => other,
    };
    Some(hex::encode(digest(&SHA256, as_go_writes_it.as_bytes())).chars().take(10).map(encode).collect())
}

fn replace(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) if text.contains(old) => *text = text.replace(old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|value| replace(value, old, new)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_value_stays_text(value in r#"(["\\{}\n$(): ]|dscparameter[01]x|true|7|\PC){0,8}"#) {
            let placeholders = ["a", "b"].map(|key| Placeholder { key: key.into(), default: Some("own".into()), may_be_empty: true });
            let document = |a: &str, b: &str| {
                json!({"whole": a, "part": [format!("<{a}{b}> {MARK}9x {MARK}")], "json": json!({"image": a}).to_string()})
            };
            let values = BTreeMap::from([("a".to_owned(), value.clone())]);
            let filled = Filler::new(&placeholders, &values).manifests(&[&document(&token(0), &token(1)).to_string()]);
            prop_assert_eq!(&filled[0], &document(&value, "own"));
        }
    }
}
