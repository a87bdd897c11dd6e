//! `config/crd` is generated from the types.

use std::{collections::BTreeMap, env, fs, path::Path};

use dsc_operator_api::crds;
use serde_json::json;

const HEADER: &str = "# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.\n";

#[test]
fn config_crd_is_current() {
    let yaml = |value| format!("{HEADER}{}", serde_saphyr::to_string(&value).unwrap());
    let mut wanted: BTreeMap<_, _> = crds::all()
        .iter()
        .map(|crd| (format!("{}_{}.yaml", crd.spec.group, crd.spec.names.plural), yaml(json!(crd))))
        .collect();
    let index = json!({
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": Vec::from_iter(wanted.keys()),
    });
    wanted.insert("kustomization.yaml".into(), yaml(index));

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../config/crd");
    let present = || fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    if env::var_os("UPDATE").is_some() {
        present().for_each(|name| fs::remove_file(folder.join(name)).unwrap());
        wanted.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }

    let stale = present()
        .chain(wanted.keys().cloned())
        .find(|name| fs::read_to_string(folder.join(name)).ok().as_ref() != wanted.get(name));
    assert_eq!(stale, None, "config/crd is out of date: run `UPDATE=1 hack/test` and commit the result");
}
