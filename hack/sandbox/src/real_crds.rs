//! Other projects' own CRDs, from the test data beside the repository. With them, a misspelt field is refused.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde_json::Value;

use crate::{Object, parse_yaml};

/// The groups and kinds that the operator never creates. Their schemas would check only the tests, and cost seconds.
const NEVER_CREATED: [&str; 8] = [
    "config.openshift.io",
    "operator.openshift.io",
    "clusterserviceversions.operators.coreos.com",
    "operatorconditions.operators.coreos.com",
    "istiorevisions.sailoperator.io",
    "routes.route.openshift.io",
    "services.serving.knative.dev",
    "virtualservices.networking.istio.io",
];

static IS_OFF: AtomicBool = AtomicBool::new(false);

/// Parsing is slow, and each test of a process asks for the same files.
static PARSED: LazyLock<Mutex<HashMap<PathBuf, Object>>> = LazyLock::new(Mutex::default);

/// Keeps every CRD of this process schemaless, so that a measurement does not depend on the test data being there.
pub fn use_no_real_schemas() {
    IS_OFF.store(true, Ordering::Relaxed);
}

/// The real CRD with the versions of the stand-in, or the stand-in if there is none to use.
pub fn in_place_of(stand_in: Object) -> Result<Object> {
    let is_wanted = ![stand_in.name(), stand_in.text("/spec/group")].iter().any(|it| NEVER_CREATED.contains(it));
    let file = file_of(stand_in.name()).filter(|_| is_wanted && !IS_OFF.load(Ordering::Relaxed));
    let Some(file) = file else { return Ok(stand_in) };
    let real = read(&file).with_context(|| format!("cannot read {}", file.display()))?;

    let mut crd = stand_in;
    for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
        let same = real.items("/spec/versions").iter().find(|it| it["name"] == version["name"]);
        let same = same.with_context(|| format!("{} has no version {}", file.display(), version["name"]))?;
        version["schema"] = same["schema"].clone();
    }
    Ok(crd)
}

/// Each project has a folder, and each file is named after its CRD.
fn file_of(crd: &str) -> Option<PathBuf> {
    let projects = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/crds")).ok()?;
    projects.flatten().map(|project| project.path().join(format!("{crd}.yaml"))).find(|file| file.is_file())
}

fn read(file: &Path) -> Result<Object> {
    let mut parsed = PARSED.lock();
    if !parsed.contains_key(file) {
        let mut crd = parse_yaml(&fs::read_to_string(file)?)?.pop().context("it is empty")?;
        for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
            drop_descriptions(&mut version["schema"]["openAPIV3Schema"]);
        }
        parsed.insert(file.into(), crd);
    }
    Ok(parsed[file].clone())
}

/// They are most of a CRD's size, which the API server pays for at each write of it.
fn drop_descriptions(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("description");
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("items" | "additionalProperties", inner) => drop_descriptions(inner),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(drop_descriptions),
            _ => {}
        }
    }
}
