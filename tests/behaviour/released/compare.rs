//! Comparing what the release gave with what today's binary gives, which may be more but never less.

use std::process::Command;

use crate::support::*;

/// Each place where `new` lacks or changes something of `old`. It may add fields and items, and reorder items.
pub fn losses(path: &str, old: &Value, new: &Value) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let of_field = |(key, old): (&String, &Value)| match new.get(key) {
                Some(new) => losses(&format!("{path}/{key}"), old, new),
                None => vec![format!("{path}/{key} is gone")],
            };
            old.iter().flat_map(of_field).collect()
        }
        (Value::Array(old), Value::Array(new)) => {
            let of_item = |old: &Value| {
                let path = format!("{path}/{}", name_of(old));
                let counterparts = new.iter().filter(|new| name_of(new) == name_of(old));
                let closest = counterparts.map(|new| losses(&path, old, new)).min_by_key(Vec::len);
                closest.unwrap_or_else(|| vec![format!("{path} is gone")])
            };
            old.iter().flat_map(of_item).collect()
        }
        _ if old == new => Vec::new(),
        _ => vec![format!("{path} was {old} and is {new}")],
    }
}

/// What tells an item of a list from the others.
fn name_of(item: &Value) -> String {
    match item {
        Value::Object(_) => {
            let parts = ["kind", "type", "condition", "name"].iter().filter_map(|key| item[key].as_str());
            format!("[{}]", parts.collect::<Vec<_>>().join(" "))
        }
        Value::Array(_) => "[]".into(),
        scalar => scalar.to_string(),
    }
}

/// Replaces the text of these fields, at any depth, so that only their presence and type are compared.
pub fn blur(value: &mut Value, fields: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| blur(item, fields)),
        Value::Object(map) => map.iter_mut().for_each(|(key, item)| match item {
            Value::String(text) if fields.contains(&key.as_str()) => *text = "some text".into(),
            _ => blur(item, fields),
        }),
        _ => {}
    }
}

/// How a command ends, and the JSON that it prints, if any, with prose and times blurred.
pub fn answer(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    let mut printed = serde_json::from_slice(&output.stdout).unwrap_or_default();
    blur(&mut printed, &["message", "next", "diff", "since"]);
    Ok(json!({"exit status": output.status.code(), "output": printed}))
}

pub fn ensure_none(losses: &[String]) -> Result<()> {
    anyhow::ensure!(losses.is_empty(), "since the release:\n  {}", losses.join("\n  "));
    Ok(())
}

#[test]
fn additions_are_no_loss_but_removals_and_changes_are() {
    let old = json!({"a": null, "list": [{"name": "x", "size": 1}, {"name": "y"}], "words": ["up"]});
    let more =
        json!({"a": null, "b": 2, "list": [{"name": "y", "new": 0}, {"name": "x", "size": 1}], "words": ["on", "up"]});
    assert_eq!(losses("", &old, &more), [""; 0]);
    let less = json!({"list": [{"name": "x", "size": "1"}], "words": ["Up"]});
    let lost = ["/a is gone", r#"/list/[x]/size was 1 and is "1""#, "/list/[y] is gone", r#"/words/"up" is gone"#];
    assert_eq!(losses("", &old, &less), lost);
}
