//! The files that the demo applies. They are read first, so that a bad one is refused before anything starts.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sandbox::{
    Kind, Object,
    kinds::{DSC, DSCI, INFERENCE_SERVICE},
    parse_yaml,
};

use crate::{SAMPLE, SAMPLE_PATH};

const MAX_MIB: u64 = 4;

#[derive(Debug)]
pub struct Input {
    /// Each object, with the name of its file.
    pub objects: Vec<(String, Object)>,
    /// These are applied once the platform is Ready, as their kind comes with it.
    pub models: Vec<(String, Object)>,
    /// The kind whose readiness ends the demo.
    goal: Kind<'static>,
}

impl Input {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        if files.is_empty() {
            return Self::complete(parse(SAMPLE_PATH, SAMPLE)?);
        }
        let mut objects = Vec::new();
        for file in files {
            let source = file.display().to_string();
            objects.extend(parse(&source, &text_of(file).with_context(|| format!("cannot read {source}"))?)?);
        }
        Self::complete(objects)
    }

    pub fn is_goal(&self, object: &Object) -> bool {
        is(self.goal, object)
    }

    pub fn brings_own_mesh(&self) -> bool {
        self.objects.iter().any(|(_, it)| is(DSCI, it) && it.text("/spec/serviceMesh/managementState") == "Unmanaged")
    }

    /// Many people keep only a DataScienceCluster, which would wait for ever. It gets the sample's DSCInitialization.
    /// Models alone get the whole sample.
    fn complete(all: Vec<(String, Object)>) -> Result<Self> {
        let (models, mut objects): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, it)| is(INFERENCE_SERVICE, it));
        if !models.is_empty() && !objects.iter().any(|(_, it)| is(DSC, it) || is(DSCI, it)) {
            objects.extend(parse(SAMPLE_PATH, SAMPLE)?);
        }
        let names_of = |kind: Kind| -> Result<_> {
            let mut names: Vec<_> = objects.iter().filter(|(_, it)| is(kind, it)).map(|(_, it)| it.name()).collect();
            names.dedup();
            ensure!(names.len() <= 1, "a cluster has one {}, but there are {}", kind.name, names.join(" and "));
            Ok(names)
        };
        let (has_dsci, has_dsc) = (!names_of(DSCI)?.is_empty(), !names_of(DSC)?.is_empty());
        ensure!(has_dsci || has_dsc, "there is no {} and no {} to apply; see {SAMPLE_PATH}", DSC.name, DSCI.name);
        if !has_dsci {
            objects.splice(..0, parse(SAMPLE_PATH, SAMPLE)?.into_iter().filter(|(_, object)| is(DSCI, object)));
        }
        Ok(Self { objects, models, goal: if has_dsc { DSC } else { DSCI } })
    }
}

/// In any API version.
fn is(kind: Kind, object: &Object) -> bool {
    object.id().kind.name == kind.name
}

fn text_of(file: &Path) -> Result<String> {
    let reader: Box<dyn Read> = if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    reader.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_MIB << 20, "it is larger than {MAX_MIB} MiB");
    String::from_utf8(bytes).context("save it as UTF-8")
}

fn parse(source: &str, text: &str) -> Result<Vec<(String, Object)>> {
    let objects = parse_yaml(text).with_context(|| format!("{source} is not valid YAML"))?;
    ensure!(!objects.is_empty(), "{source} holds no object");
    for (number, object) in (1..).zip(&objects) {
        for field in ["apiVersion", "kind", "metadata.name"] {
            let value = object.text(&format!("/{}", field.replace('.', "/")));
            ensure!(!value.is_empty(), "{source}: object {number} has no {field}");
            // These become the path of the request.
            let fits = |c: char| c.is_ascii_alphanumeric() || "-.:_".contains(c) || (c == '/' && field == "apiVersion");
            ensure!(value.chars().all(fits), "{source}: object {number} has an invalid {field}: {value:?}");
        }
    }
    Ok(objects.into_iter().map(|object| (source.into(), object)).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn input(text: &str) -> Result<Input> {
        Input::complete(parse("mine.yaml", text)?)
    }

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let clean = input(SAMPLE).unwrap().objects;
        let items: Vec<_> = clean.iter().map(|(_, object)| object).collect();
        let saved = [
            format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
            format!("---\n# nothing\n---\n{SAMPLE}---\n"),
            json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string(),
        ];
        for text in saved {
            assert_eq!(input(&text).unwrap().objects, clean, "{text}");
        }
    }

    #[test]
    fn a_lone_dsc_gets_the_samples_dsci_and_a_lone_dsci_is_the_goal() {
        let (dsc, dsci) = (DSC.named("mine").empty(), DSCI.named("mine").empty());
        let lone_dsc = input(&dsc.to_string()).unwrap();
        let applied: Vec<_> = lone_dsc.objects.iter().map(|(source, object)| (&**source, object.id())).collect();
        assert_eq!(applied, [(SAMPLE_PATH, DSCI.named("default-dsci")), ("mine.yaml", dsc.id())]);
        assert!(lone_dsc.is_goal(&dsc) && !lone_dsc.is_goal(&dsci));
        assert!(input(&dsci.to_string()).unwrap().is_goal(&dsci));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let two = format!("{}\n---\n{}", *DSC.named("a").empty(), *DSC.named("b").empty());
        let cases = [
            ("", "mine.yaml holds no object"),
            ("a: [", "mine.yaml is not valid YAML"),
            ("just words", "mine.yaml: object 1 has no apiVersion"),
            ("{apiVersion: v1, kind: Secret}", "mine.yaml: object 1 has no metadata.name"),
            ("{apiVersion: v1, kind: Secret, metadata: {name: a/b}}", "invalid metadata.name"),
            ("{apiVersion: v1, kind: Secret, metadata: {name: a}}", "there is no DataScienceCluster"),
            (&two, "one DataScienceCluster, but there are a and b"),
        ];
        for (text, cause) in cases {
            let error = input(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn an_endless_file_is_refused() {
        assert_eq!(text_of(Path::new("/dev/zero")).unwrap_err().to_string(), "it is larger than 4 MiB");
    }
}
