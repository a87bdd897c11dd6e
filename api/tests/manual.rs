//! `docs/resources.md` is generated from the CRDs.

use std::{env, fs, path::Path};

use dsc_operator_api::{crds::Definition, dsc, dsci, infrastructure::HARDWARE_PROFILE, names, services::AUTH};
use serde_json::Value;

const INTRODUCTION: &str = "\
<!-- Generated from api/ by `UPDATE=1 hack/test`. Do not edit. -->

# Resources

The fields of the [DSCInitialization](#dscinitialization), the [DataScienceCluster](#datasciencecluster), [Auth](#auth) and the
[HardwareProfile](#hardwareprofile). All but the last are cluster-scoped. `v1` and `v2` have the same fields, and a default
that differs is given for each.

A default applies only when the block around it is present. `[]` stands for each item of a list.
[`dsc-operator check`](commands.md#check) validates a file against these rules.

A rule for a name, a domain or the length of a list applies to a value that is new or changed. A resource that was stored
with another value can still be edited and deleted. An empty name stands for the default, where there is one. What is
inside a free-form object, such as `serving.knative`, is limited only by the 1.5 MiB that a cluster stores of a resource.
";

/// One field, in each version.
#[derive(Clone)]
struct Field<'a> {
    path: String,
    versions: Vec<(&'a str, &'a Value)>,
    is_required: bool,
}

impl<'a> Field<'a> {
    fn schema(&self) -> &'a Value {
        self.versions[0].1
    }

    fn children(&self) -> Vec<Self> {
        let (block, mark) = if self.schema()["type"] == "array" { ("/items", "[]") } else { ("", "") };
        let inside = |schema: &'a Value| schema.pointer(block).unwrap_or(&Value::Null);
        let child = |name: &String| Self {
            path: format!("{}{mark}.{name}", self.path).trim_start_matches('.').into(),
            versions: self.versions.iter().map(|&(version, it)| (version, &inside(it)["properties"][name])).collect(),
            is_required: list(&inside(self.schema())["required"]).any(|required| required == name),
        };
        inside(self.schema())["properties"]
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys())
            .map(child)
            .collect()
    }

    /// A table of all that is below this field. A block with the same fields as one in `listed` refers to that one.
    fn section(&self, listed: &mut Vec<Self>) -> String {
        let (path, about) = (&self.path, self.about());
        let head = "| Field | Type | Default | Description |\n|---|---|---|---|";
        let rows: String = self.children().iter().map(|child| child.rows(path, listed)).collect();
        format!("\n### `{path}`\n\n{about}\n\n{head}\n{rows}")
    }

    fn rows(&self, section: &str, listed: &mut Vec<Self>) -> String {
        let shape = |field: &Self| [field.schema()["properties"].clone(), field.schema()["items"].clone()];
        let (children, mut about) = (self.children(), self.about());
        let mut below = String::new();
        if let Some(twin) = listed.iter().find(|twin| shape(twin) == shape(self)) {
            about += &format!(" Its fields are those of `{}`.", twin.path);
        } else if !children.is_empty() {
            listed.push(self.clone());
            below = children.iter().map(|child| child.rows(section, listed)).collect();
        }
        let (name, about) = (&self.path[section.len() + 1..], about.replace('|', "\\|"));
        format!("| `{name}` | {} | {} | {about} |\n{below}", type_name(self.schema()), self.default())
    }

    fn default(&self) -> String {
        let shown = |schema: &Value| schema.get("default").map(code).unwrap_or_default();
        if self.versions.iter().all(|(_, schema)| shown(schema) == shown(self.schema())) {
            return shown(self.schema());
        }
        join(self.versions.iter().map(|(version, schema)| format!("{version}: {}", shown(schema))), ", ")
    }

    fn about(&self) -> String {
        let schema = self.schema();
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let limits = [
            ("minimum", "At least", ""),
            ("maximum", "At most", ""),
            ("minLength", "At least", " characters"),
            ("maxLength", "At most", " characters"),
            ("maxItems", "At most", " items"),
            ("maxProperties", "At most", " entries"),
        ];
        let limits = limits.map(|(key, bound, unit)| schema[key].as_f64().map(|it| format!("{bound} {it}{unit}.")));
        let pattern = text(&schema["pattern"]).filter(|_| schema["type"] == "string");
        let form = |pattern: String| match names::in_words(&pattern) {
            Some(words) => format!("Must be {}.", words.replace('*', "\\*")),
            None => format!("Matches `{pattern}`."),
        };
        let rules = list(&schema["x-kubernetes-validations"]).map(|rule| text(&rule["message"]));
        let sentences = [self.is_required.then(|| "Required.".into()), text(&schema["description"])]
            .into_iter()
            .chain(limits)
            .chain([pattern.map(form)])
            .chain(rules.map(|message| message.map(|message| format!("Rule: {message}."))));
        join(sentences.flatten(), " ")
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn code(value: &Value) -> String {
    value.as_str().filter(|text| !text.is_empty()).map_or(format!("`{value}`"), |text| format!("`{text}`"))
}

fn type_name(schema: &Value) -> String {
    match (schema["type"].as_str(), schema.get("additionalProperties")) {
        _ if schema["enum"].is_array() => join(list(&schema["enum"]).map(code), ", "),
        _ if schema["x-kubernetes-int-or-string"] == true => "quantity".into(),
        (Some("array"), _) => format!("list of {}", type_name(&schema["items"])),
        (_, Some(values)) => format!("map of {}", type_name(values)),
        (name, None) => name.unwrap_or("any").into(),
    }
}

fn chapter(definition: &Definition, parts: &[&str]) -> String {
    let schemas: Vec<_> = definition.versions.iter().map(|version| definition.schema(version)).collect();
    let versions = definition.versions.iter().copied().zip(&schemas).collect();
    let root = Field { path: String::new(), versions, is_required: false };
    let api_versions = join(definition.versions.iter().map(|it| format!("`{}/{it}`", definition.group)), " or ");
    let mut text = format!("\n## {}\n\n{}\n\n`apiVersion` is {api_versions}.\n", definition.kind, root.about());

    let mut listed = Vec::new();
    for part in root.children().into_iter().filter(|part| parts.contains(&part.path.as_str())) {
        let sections = match &part.children()[..] {
            [components] => components.children(),
            _ => vec![part],
        };
        text.extend(sections.iter().map(|section| section.section(&mut listed)));
    }
    text
}

#[test]
fn the_page_of_resources_is_current() {
    let platform = [dsci::DEFINITION, dsc::DEFINITION].map(|kind| chapter(&kind, &["spec", "status"]));
    let others = [AUTH, HARDWARE_PROFILE].map(|kind| chapter(&kind, &["spec"]));
    let wanted = format!("{INTRODUCTION}{}{}", platform.concat(), others.concat());
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/resources.md");
    if env::var_os("UPDATE").is_some() {
        fs::write(&page, &wanted).unwrap();
    }
    let is_current = fs::read_to_string(page).is_ok_and(|text| text == wanted);
    assert!(is_current, "docs/resources.md is out of date: run `UPDATE=1 hack/test` and commit the result");
}
