//! Reading what kustomize or Helm printed, one object at a time.

use std::{collections::BTreeMap, fs::File, io::BufReader};

use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::value::{RawValue, to_raw_value};

use super::{Program, error::RenderError};
use crate::{object, placeholder::MARK, yaml};

/// A CRD's versions stay on disk from this size up.
const LARGE_CRD_BYTES: usize = 8 * 1024;

/// Hands each object to `each` as JSON text, with a large CRD's versions apart from the rest.
pub fn read(
    program: Program,
    output: File,
    mut each: impl FnMut(Box<RawValue>, Option<&RawValue>) -> Result<(), RenderError>,
) -> Result<(), RenderError> {
    let unreadable =
        |error: &dyn std::error::Error| RenderError::Failed(program, format!("its output is unreadable: {error}"));
    for document in serde_saphyr::read_with_options(&mut BufReader::new(output), yaml::options()) {
        let Json(text) = document.map_err(|error| unreadable(&error))?;
        let whole: &RawValue = serde_json::from_slice(&text).map_err(|error| unreadable(&error))?;
        let (manifest, versions) = match split_large_crd(whole) {
            Some((rest, versions)) => (rest, Some(versions)),
            None => (whole.to_owned(), None),
        };
        let value = serde_json::from_str(manifest.get()).map_err(|error| unreadable(&error))?;
        object::parse(value).map_err(RenderError::InvalidObject)?;
        each(manifest, versions)?;
    }
    Ok(())
}

/// A document turned straight into JSON text. As a `Value`, a large CRD would take tens of megabytes.
struct Json(Vec<u8>);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(document: D) -> Result<Self, D::Error> {
        let mut json = serde_json::Serializer::new(Vec::new());
        serde_transcode::transcode(document, &mut json).map_err(D::Error::custom)?;
        Ok(Self(json.into_inner()))
    }
}

fn split_large_crd(object: &RawValue) -> Option<(Box<RawValue>, &RawValue)> {
    fn fields(map: &RawValue) -> Option<BTreeMap<String, &RawValue>> {
        serde_json::from_str(map.get()).ok()
    }
    let is_crd = |kind: &&RawValue| kind.get() == r#""CustomResourceDefinition""#;
    let top = fields(object).filter(|top| top.get("kind").is_some_and(is_crd))?;
    let mut spec = fields(top.get("spec")?)?;
    let versions =
        spec.remove("versions").filter(|text| text.get().len() >= LARGE_CRD_BYTES && !text.get().contains(MARK))?;
    let spec = to_raw_value(&spec).ok()?;
    let top: BTreeMap<_, _> = top.into_iter().chain([("spec".into(), &*spec)]).collect();
    Some((to_raw_value(&top).ok()?, versions))
}
