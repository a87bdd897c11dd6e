//! What a real API server makes of the CRDs, with no operator running.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use dsc_operator_api::{crds, dsc::DataScienceClusterSpec, dsci::DSCInitializationSpec};
use sandbox::{
    Kind, Object, Sandbox,
    kinds::{DSC, DSCI},
    parse_yaml,
};
use serde_json::{Value, json};

const DSC_V2: Kind = Kind::new("datasciencecluster.opendatahub.io/v2", DSC.name);

/// The server refuses a schema that is not structural, and rules that do not compile or cost too much.
fn cluster() -> Result<Sandbox> {
    let sandbox = Sandbox::start()?;
    sandbox.install_crds(&crds::all().iter().map(|crd| Object(json!(crd))).collect::<Vec<_>>())?;
    Ok(sandbox)
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Null) => true,
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, value)| contains(&whole[name], value)),
        (Value::Array(all), Value::Array(some)) => {
            all.len() == some.len() && all.iter().zip(some).all(|(whole, part)| contains(whole, part))
        }
        _ => whole == part,
    }
}

/// Applies each DSC and DSCI in `folder`, checks that the server and the types keep every setting, and counts them.
fn accept_whole(sandbox: &Sandbox, folder: &Path) -> Result<usize> {
    let mut accepted = 0;
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let file = entry?.path();
        if file.extension().is_none_or(|extension| extension != "yaml") {
            continue;
        }
        for object in parse_yaml(&fs::read_to_string(&file)?)? {
            let Kind { api_version, name } = object.id().kind;
            if ![DSC.name, DSCI.name].contains(&name) || api_version.ends_with("/v1alpha1") {
                continue;
            }
            let stored = sandbox.apply(&object.id().with_spec(object["spec"].clone()));
            let spec = stored.with_context(|| file.display().to_string())?["spec"].take();
            let typed = match name == DSC.name {
                true => json!(serde_json::from_value::<DataScienceClusterSpec>(spec.clone())?),
                false => json!(serde_json::from_value::<DSCInitializationSpec>(spec.clone())?),
            };
            assert!(contains(&spec, &object["spec"]) && contains(&typed, &spec), "{} lost a setting", file.display());
            sandbox.delete(object.id())?;
            accepted += 1;
        }
    }
    Ok(accepted)
}

#[test]
fn the_samples_are_accepted_whole() -> Result<()> {
    assert!(accept_whole(&cluster()?, &repository().join("config/samples"))? >= 4);
    Ok(())
}

#[test]
#[ignore = "needs ../shared/data"]
fn users_files_are_accepted_whole() -> Result<()> {
    assert!(accept_whole(&cluster()?, &repository().join("../shared/data/user-files"))? > 0);
    Ok(())
}

#[test]
fn a_write_through_the_other_version_keeps_the_default_of_serving() -> Result<()> {
    let sandbox = cluster()?;
    for (first, other, state) in [(DSC, DSC_V2, "Managed"), (DSC_V2, DSC, "Removed")] {
        let name = state.to_lowercase();
        let spec = json!({ "components": { "kserve": { "managementState": "Managed" } } });
        sandbox.apply(&first.named(&name).with_spec(spec))?;
        let labelled = sandbox.merge(other.named(&name), json!({ "metadata": { "labels": { "team": "ml" } } }))?;
        assert_eq!(labelled.text("/spec/components/kserve/serving/managementState"), state);
        assert_eq!((labelled.generation(), &labelled["status"]), (1, &json!({ "observedGeneration": -1 })));
    }
    Ok(())
}

#[test]
fn metrics_exporters_are_text_or_objects_under_a_free_name() -> Result<()> {
    let sandbox = cluster()?;
    let apply = |exporters: &Value| {
        sandbox.apply(&DSCI.named("any").with_spec(json!({ "monitoring": { "metrics": { "exporters": exporters } } })))
    };
    let both = json!({ "debug": "verbosity: basic", "otlp/mine": { "endpoint": "collector:4317" } });
    assert_eq!(apply(&both)?.at("/spec/monitoring/metrics/exporters"), &both);
    for refused in [json!({ "prometheus": "a" }), json!({ "otlp/tempo": {} }), json!({ "debug": "" })] {
        assert_eq!(apply(&refused).err().as_ref().and_then(sandbox::status_code), Some(422), "{refused}");
    }
    Ok(())
}
