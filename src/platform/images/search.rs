//! Finding the images in a manifest of any kind.
//!
//! An operator names its operands' images in variables, arguments and configuration. So an image is the value of a field
//! or variable that is named after images, or any word that has a registry and a tag.

use dsc_operator_engine::prelude::*;
use k8s_openapi::{
    api::core::v1::Secret, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::Value;

use super::Reference;

type Replacer<'a> = dyn FnMut(Reference) -> Option<Reference> + 'a;

/// Offers each image of the object to `with`, always in the same order. Says whether any was replaced.
pub fn replace(object: &mut DynamicObject, mut with: impl FnMut(Reference) -> Option<Reference>) -> bool {
    !object.is::<CustomResourceDefinition>() && !object.is::<Secret>() && in_value("", &mut object.data, &mut with)
}

pub fn list(object: &DynamicObject) -> Vec<Reference> {
    let mut all = Vec::new();
    replace(&mut object.clone(), |image| {
        all.push(image);
        None
    });
    all
}

fn in_value(name: &str, value: &mut Value, with: &mut Replacer) -> bool {
    let mut has_changed = false;
    match value {
        Value::String(text) => return in_text(name, text, with).map(|new| *text = new).is_some(),
        Value::Array(items) => items.iter_mut().for_each(|item| has_changed |= in_value(name, item, with)),
        Value::Object(fields) => {
            let variable = fields.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
            // Annotations are skipped, but for those named `images.*`, from which a pod may read the images that it
            // deploys.
            for (key, value) in fields.iter_mut().filter(|(key, _)| name != "annotations" || key.starts_with("images."))
            {
                has_changed |= in_value(if key == "value" { &variable } else { key }, value, with);
            }
        }
        _ => {}
    }
    has_changed
}

fn in_text(name: &str, text: &str, with: &mut Replacer) -> Option<String> {
    if let Some(mut document) = text.starts_with('{').then(|| serde_json::from_str::<Value>(text).ok()).flatten() {
        return in_value(name, &mut document, with).then(|| format!("{document:#}"));
    }
    // A mesh's injector puts its proxy in the place of `auto`.
    let is_named = name == "image" && text != "auto" || text.contains('/') && name.to_lowercase().contains("image");
    if let Some(image) = is_named.then(|| Reference::parse(text)).flatten() {
        return with(image).map(|new| new.to_string());
    }
    let ends_word = |letter: char| letter.is_whitespace() || "=,\"'".contains(letter);
    let in_word = |piece: &str| {
        let word = piece.trim_end_matches(ends_word);
        let new = Reference::is_unmistakable(word).then(|| Reference::parse(word)).flatten().and_then(&mut *with);
        new.map_or_else(|| piece.into(), |new| format!("{new}{}", &piece[word.len()..]))
    };
    text.contains(':')
        .then(|| text.split_inclusive(ends_word).map(in_word).collect())
        .filter(|new: &String| new != text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn images_are_found_in_fields_variables_arguments_and_documents() {
        let mut object: DynamicObject = serde_json::from_value(json!({
            "apiVersion": "v1", "kind": "Any", "metadata": {},
            "containers": [
                {"image": "a", "imagePullPolicy": "Always", "args": ["--proxy=quay.io/b:1", "--url=https://x.org/no:1"]},
                {"image": "auto", "env": [{"name": "JOB_IMAGE", "value": "c/c"}, {"name": "KEY", "value": "x.org/no"}]},
            ],
            "data": {"json": r#"{"defaultJobImage": "d/d:1"}"#, "yaml": "from:\n  name: 'quay.io/e@sha256:0f'\n"},
        }))
        .unwrap();
        let found = Vec::from_iter(list(&object).iter().map(Reference::to_string));
        assert_eq!(
            found,
            ["quay.io/b:1", "docker.io/library/a", "docker.io/c/c", "docker.io/d/d:1", "quay.io/e@sha256:0f"]
        );

        assert!(!replace(&mut object, |_| None));
        assert!(replace(&mut object, |image| Some(Reference { repository: "m.org/x".into(), ..image })));
        assert_eq!(object.data.at("/containers/0/args"), &json!(["--proxy=m.org/x:1", "--url=https://x.org/no:1"]));
        assert_eq!(object.data.text("/data/yaml"), "from:\n  name: 'm.org/x@sha256:0f'\n");
        assert!(object.data.text("/data/json").contains(r#""m.org/x:1""#));
    }
}
