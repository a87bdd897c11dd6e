//! YAML as Kubernetes reads it: version 1.1, so `0644` is octal and `yes` is true.

use dsc_operator_engine::json::JsonExt;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Options, budget::BudgetBreach};

const MAX_DEPTH: usize = 64;
const MAX_DOCUMENTS: usize = 10_000;
const MAX_VALUES: usize = 2_000_000;
const MAX_REPEATED: usize = 100_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("invalid YAML: {}", in_words(.0))]
    Read(Box<serde_saphyr::Error>),
    #[error("cannot write YAML: {0}")]
    Write(#[from] serde_saphyr::SerializeError),
    #[error("expected a Kubernetes object, found {0}")]
    NotAnObject(&'static str),
}

impl From<serde_saphyr::Error> for Error {
    fn from(error: serde_saphyr::Error) -> Self {
        Self::Read(Box::new(error))
    }
}

/// The parser reports a limit by the fields of its own types.
fn in_words(error: &serde_saphyr::Error) -> String {
    use serde_saphyr::Error::{AliasError, AliasReplayLimitExceeded, Budget};
    let excess = match error {
        AliasError { error, .. }
            if matches!(**error, AliasError { .. } | AliasReplayLimitExceeded { .. } | Budget { .. }) =>
        {
            return in_words(error);
        }
        AliasReplayLimitExceeded { .. } => {
            format!("aliases repeat more than the limit of {MAX_REPEATED} parser events")
        }
        Budget { breach, .. } => match breach {
            BudgetBreach::Depth { .. } => format!("it is nested deeper than the limit of {MAX_DEPTH} levels"),
            BudgetBreach::Documents { .. } => format!("it has more than the limit of {MAX_DOCUMENTS} documents"),
            BudgetBreach::Nodes { .. } | BudgetBreach::Events { .. } => {
                format!("it has more than the limit of {MAX_VALUES} values")
            }
            BudgetBreach::Aliases { .. } | BudgetBreach::AliasAnchorRatio { .. } => {
                "it is over the limit on aliases".into()
            }
            BudgetBreach::Anchors { .. } => "it is over the limit on anchors".into(),
            BudgetBreach::MergeKeys { .. } => "it is over the limit on merge keys".into(),
            _ => "it is over the limit on size, with its anchors and aliases written out".into(),
        },
        _ => return error.to_string(),
    };
    excess + &error.location().map(|place| format!(" at line {}", place.line())).unwrap_or_default()
}

/// The objects of a stream, in order. Empty documents are skipped, and a list gives its items.
pub fn objects(text: &str) -> Result<Vec<Value>, Error> {
    let mut objects = Vec::new();
    for document in documents(text)? {
        collect(document, "", &mut |_, object| objects.push(object))?;
    }
    Ok(objects)
}

/// The documents of a stream that are not empty. As in kubectl, the last of two equal keys counts.
pub fn documents<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Error> {
    let mut options = options();
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    Ok(serde_saphyr::from_multiple_with_options(text, options)?)
}

pub fn to_string(value: &impl Serialize) -> Result<String, Error> {
    Ok(serde_saphyr::to_string(value)?)
}

/// The default limits are too low for a release's CRDs, or for a large cluster's export.
pub fn options() -> Options {
    serde_saphyr::options! {
        legacy_octal_numbers: true,
        emit_comments: false,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_REPEATED },
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_documents: MAX_DOCUMENTS,
            max_nodes: MAX_VALUES,
            max_events: 2 * MAX_VALUES,
        },
    }
}

/// Gives `found` each object of a document, with the pointer to it.
pub fn collect(mut document: Value, pointer: &str, found: &mut impl FnMut(&str, Value)) -> Result<(), Error> {
    match document {
        Value::Object(_) => {}
        Value::Null => return Ok(()),
        Value::Array(_) => return Err(Error::NotAnObject("a sequence")),
        _ => return Err(Error::NotAnObject("a single value")),
    }
    let [api_version, kind] = ["/apiVersion", "/kind"].map(|field| document.text(field).to_owned());
    let is_list = |item_kind: &&str| item_kind.is_empty() || document.get("items").is_some();
    let Some(item_kind) = kind.strip_suffix("List").filter(is_list) else {
        found(pointer, document);
        return Ok(());
    };
    let items = match document.unset("/items").unwrap_or_default() {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        _ => return Err(Error::NotAnObject("a list whose items are not a sequence")),
    };
    for (index, mut item) in items.into_iter().enumerate() {
        // The API server leaves the kind off the items of a list such as `PodList`.
        if item.is_object() && item.text("/kind").is_empty() && !item_kind.is_empty() {
            item["apiVersion"] = api_version.as_str().into();
            item["kind"] = item_kind.into();
        }
        collect(item, &format!("{pointer}/items/{index}"), found)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let clean = objects("kind: A\nnote: |\n  one\n  two\n---\nkind: B\n").unwrap();
        assert_eq!(clean, [json!({"kind": "A", "note": "one\ntwo\n"}), json!({"kind": "B"})]);
        for text in [
            "\u{feff}---\r\n# first\r\nkind: A\r\nnote: |\r\n  one\r\n  two\r\n---\r\n---\r\n# none\r\n---\r\nkind: B\r\n---",
            "kind: List\nitems:\n- {kind: A, note: \"one\\ntwo\\n\"}\n- kind: List\n  items: [{kind: B}]\n",
            "\u{feff}{\n\t\"kind\": \"List\",\n\t\"items\": [{\"kind\": \"A\", \"note\": \"one\\ntwo\\n\"}, {\"kind\": \"B\"}]\n}",
            "kind: X\nnote: \"one\\ntwo\\n\"\nkind: A\n---\nnull\n---\nkind: List\n---\n<<: {kind: B}\n",
        ] {
            assert_eq!(objects(text).unwrap(), clean, "{text:?}");
        }
        assert!(objects("").unwrap().is_empty());
    }

    #[test]
    fn scalars_follow_yaml_1_1() {
        let read = objects("mode: 0644\na: yes\nb: off\nc: 'yes'\nd: 2024-01-02\n8080: port").unwrap();
        assert_eq!(read[0], json!({"mode": 420, "a": true, "b": false, "c": "yes", "d": "2024-01-02", "8080": "port"}));
    }

    #[test]
    fn a_typed_list_names_its_items_and_a_kind_that_only_ends_in_list_is_an_object() {
        let read = objects("{apiVersion: v1, kind: PodList, items: [{}]}\n---\nkind: AllowList").unwrap();
        assert_eq!(read, [json!({"apiVersion": "v1", "kind": "Pod"}), json!({"kind": "AllowList"})]);
    }

    #[test]
    fn bad_input_is_refused_in_one_line() {
        let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
        for (text, cause) in [
            ("kind: A\nspec: [\n", "line "),
            ("- a", "a sequence"),
            ("words", "a single value"),
            ("{kind: List, items: 3}", "items"),
            (&"{a: ".repeat(10_000), "invalid YAML"),
            (&"- ".repeat(65), "deeper than the limit of 64 levels"),
            (&"---\na: b\n".repeat(10_001), "limit of 10000 documents"),
            (&format!("a: &a x\nb: [{}]", "*a,".repeat(50_001)), "limit on aliases"),
            (&format!("a0: &a0 x\n{laughs}"), "limit of 100000 parser events"),
        ] {
            let message = objects(text).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains('\n'), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn written_text_reads_back_as_text(text in "(yes|n|off|null|~|0644|1e3|0x1f|1_0|[ -~\n\t]{0,12}|[a-c \n]{90,130})") {
            let object = json!({"data": {"value": text, "list": [text]}});
            prop_assert_eq!(objects(&to_string(&object).unwrap()).unwrap(), [object]);
        }
    }
}
