//! Lists the lost settings for a status message. Many people can read a status, so the list hides what may be a secret,
//! and stays short.

use serde_json::Value;

use super::{losses::Loss, settings};

const MAX_NAMED: usize = 30;
const MAX_BYTES_EACH: usize = 250;
const HIDDEN: &str = "(hidden)";

/// The endings of the names of fields whose text is never a secret. A variable, an argument or a URL may be one.
const PLAIN: [&str; 17] = [
    "annotation",
    "class",
    "config",
    "domain",
    "domains",
    "effect",
    "gateway",
    "image",
    "limit",
    "medium",
    "mode",
    "name",
    "path",
    "policy",
    "request",
    "scheme",
    "type",
];

/// The first few, each as the field or the patch that keeps it.
pub fn list(losses: &[Loss]) -> String {
    let mut all = Vec::from_iter(losses.iter().take(MAX_NAMED).map(name).map(cut));
    all.extend((losses.len() > MAX_NAMED).then(|| format!("and {} more", losses.len() - MAX_NAMED)));
    all.join("; ")
}

fn name(loss: &Loss) -> String {
    let setting = |path: &[String], value| format!("{}: {}", path.join(".").replace(".[", "["), shown(path, value));
    match loss {
        Loss::Field(path, value) => format!("kserve.{}", setting(path, value)),
        Loss::Mirror { source, mirror } => format!("images.mirrors: {{source: {source}, mirror: {mirror}}}"),
        Loss::Patch(target, path, value) => format!("a patch of {target} with {}", setting(path, value)),
    }
}

fn cut(text: String) -> String {
    if text.len() <= MAX_BYTES_EACH {
        text
    } else {
        format!("{}...", &text[..text.floor_char_boundary(MAX_BYTES_EACH)])
    }
}

fn shown(path: &[String], value: &Value) -> Value {
    let has_step = |names: &[&str]| path.iter().any(|step| names.contains(&step.as_str()));
    let field = settings::last(path).to_lowercase();
    // The keys of these maps are the user's, and say nothing of their values.
    let is_free_form = has_step(&["annotations", "data", "headers", "parameters"]);
    let is_plain = has_step(&["limits", "nodeSelector", "requests"]) || PLAIN.iter().any(|end| field.ends_with(end));
    match value {
        Value::Array(items) => items.iter().map(|item| shown(path, item)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, it)| (key.clone(), shown(&[path, std::slice::from_ref(key)].concat(), it)))
            .collect(),
        Value::String(text) if is_plain && !is_free_form && !text.contains("://") => value.clone(),
        Value::String(text) if field == "args" && text.starts_with("--") => {
            text.split_once(['=', ' ']).map_or(text.clone(), |(flag, _)| format!("{flag}={HIDDEN}")).into()
        }
        Value::String(_) => HIDDEN.into(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn loss(path: &str, value: Value) -> Loss {
        Loss::Field(path.split('.').map(Into::into).collect(), value)
    }

    #[test]
    fn what_may_be_a_secret_is_hidden() {
        let message = list(&[
            loss("env.[TOKEN].value", json!("s3cret")),
            loss("args", json!(["--token=s3cret", "--token s3cret", "--password", "s3cret"])),
            loss("command", json!(["sh", "-c", "login s3cret"])),
            loss("metadata.annotations.user-name", json!("s3cret")),
            loss("config.logger.defaultUrl", json!("https://user:s3cret@example.org")),
            loss("config.ingress.ingressDomain", json!("example.net")),
        ]);
        assert!(!message.contains("s3cret"), "{message}");
        assert!(["env[TOKEN].value", "--token", "example.net"].iter().all(|word| message.contains(word)), "{message}");
    }

    #[test]
    fn the_list_is_bounded() {
        let message = list(&vec![loss("name", json!("é".repeat(10_000))); 1000]);
        assert!(message.len() < 8000 && message.ends_with("and 970 more"));
    }
}
