//! The built-in CRDs beside KServe's own: they know the same fields, and refuse nothing that those accept.

use std::{collections::BTreeSet, fs, path::Path};

use dsc_operator_engine::json::JsonExt;
use dsc_operator_manifests::yaml;
use regex::Regex;

use crate::support::*;

const CRDS: &str = include_str!("../../config/builtin/kserve/crds.yaml");
const SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";
const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
/// The blocks of a container and of a pod, what KServe writes itself, and what it refuses whole.
const LEFT_TO_THE_WEBHOOK: &str = "
    env envFrom ports resources resizePolicy restartPolicyRules volumeMounts volumeDevices startupProbe readinessProbe
    livenessProbe lifecycle securityContext
    volumes imagePullSecrets affinity tolerations resourceClaims overhead readinessGates os schedulingGates
    topologySpreadConstraints hostAliases dnsConfig
    status canary[].predictor.workerSpec canary[].predictor.autoScaling";
/// The kind that has no webhook.
const STORAGE: &str = "ClusterStorageContainer";

#[test]
#[ignore = "needs ../shared/data"]
fn they_know_exactly_the_fields_of_kserves_release_and_are_nowhere_stricter() -> Result<()> {
    let walk = beside(&shared_data("manifests/kserve-revisions/v0.20.0/crd/full")?)?;
    assert_eq!([walk.faults, walk.only_ours, walk.laxer], [[""; 0]; 3]);
    Ok(())
}

/// `check` goes by the built-in schema, whichever KServe a model is for.
#[test]
#[ignore = "needs ../shared/data"]
fn they_know_every_field_of_open_data_hubs_kserve() -> Result<()> {
    assert_eq!(beside(&shared_data("manifests/odh-2.35/kserve/crd/full")?)?.faults, [""; 0]);
    Ok(())
}

#[test]
fn a_storage_containers_quantity_is_one_that_kubernetes_reads() -> Result<()> {
    let crds = yaml::objects(CRDS)?;
    let storage = crds.iter().find(|crd| crd.text("/spec/names/kind") == STORAGE).expect("a storage container");
    let resources = storage.at(SCHEMA).at("/properties/spec/properties/container/properties/resources");
    let quantity = Regex::new(resources.text("/properties/limits/additionalProperties/pattern"))?;
    for right in ["1", "+1", "-1", "0.5", ".5", "5.", "100m", "5n", "1k", "1.5Gi", "2Ei", "1E", "1e3", "1E-3"] {
        assert!(quantity.is_match(right), "{right}");
    }
    for wrong in ["", ".", "Gi", "1GB", "1gi", "1K", "1 Gi", "1e", "1e1.5", "1e3Mi", "1e99999999999999999999"] {
        assert!(!quantity.is_match(wrong), "{wrong}");
    }
    Ok(())
}

fn beside(folder: &Path) -> Result<Walk> {
    let (crds, mut walk) = (yaml::objects(CRDS)?, Walk::default());
    assert_eq!(crds.len(), 6);
    for ours in &crds {
        let file = format!("serving.kserve.io_{}.yaml", ours.text("/spec/names/plural"));
        let text = fs::read_to_string(folder.join(&file))
            .or_else(|_| fs::read_to_string(folder.join(ours.text("/spec/names/singular")).join(&file)))?;
        let real = yaml::objects(&text)?.remove(0);
        for same in ["/spec/scope", "/spec/names/kind", "/spec/versions/0/name"] {
            assert_eq!(ours.at(same), real.at(same), "{file}");
        }
        let mut real = real.at(SCHEMA).clone();
        // The API server knows these itself.
        ["apiVersion", "kind", "metadata"].iter().for_each(|name| drop(real.unset(&format!("/properties/{name}"))));
        walk.node(ours.at(SCHEMA), &real, ours.text("/spec/names/kind"));
    }
    Ok(walk)
}

#[derive(Default)]
struct Walk {
    /// Where a valid object would be refused, or changed.
    faults: Vec<String>,
    only_ours: Vec<String>,
    /// Where a typo should be refused, and is not.
    laxer: Vec<String>,
}

impl Walk {
    fn node(&mut self, ours: &Value, real: &Value, at: &str) {
        for keyword in ["type", "x-kubernetes-int-or-string"].into_iter().filter(|it| ours[it] != real[it]) {
            self.faults.push(format!("{at}: {keyword} is {}, not {}", ours[keyword], real[keyword]));
        }
        for keyword in names(ours).into_iter().filter(|keyword| is_stricter(keyword, ours, real)) {
            self.faults.push(format!("{at}: {keyword} is stricter"));
        }
        if at.starts_with(STORAGE) && is_laxer(ours, real) {
            self.laxer.push(at.into());
        }
        if ours[KEEPS_UNKNOWN] == true {
            return;
        }
        let (our_fields, real_fields) = (names(&ours["properties"]), names(&real["properties"]));
        self.faults.extend(real_fields.difference(&our_fields).map(|name| format!("{at}.{name} is unknown")));
        self.only_ours.extend(our_fields.difference(&real_fields).map(|name| format!("{at}.{name}")));
        for name in our_fields.intersection(&real_fields) {
            let (field, at) = (&ours["properties"][name], format!("{at}.{name}"));
            let may_keep = LEFT_TO_THE_WEBHOOK.split_whitespace().any(|end| at.ends_with(&format!(".{end}")));
            if !may_keep && [field, &field["items"]].iter().any(|it| it[KEEPS_UNKNOWN] == true) {
                self.laxer.push(at.clone());
            }
            self.node(field, &real["properties"][name], &at);
        }
        for inner in ["items", "additionalProperties"].into_iter().filter(|inner| real[inner].is_object()) {
            self.node(&ours[inner], &real[inner], &format!("{at}[]"));
        }
    }
}

fn names(block: &Value) -> BTreeSet<&str> {
    block.as_object().into_iter().flat_map(|fields| fields.keys()).map(String::as_str).collect()
}

/// Go decodes a port that is given as a number into 32 bits too.
fn is_int32(real: &Value) -> bool {
    real["format"] == "int32" || real["x-kubernetes-int-or-string"] == true && real["pattern"].is_null()
}

fn is_stricter(keyword: &str, ours: &Value, real: &Value) -> bool {
    match keyword {
        "type" | "x-kubernetes-int-or-string" | "properties" | "items" | "additionalProperties" | KEEPS_UNKNOWN => {
            false
        }
        "required" => !ours.items("/required").iter().all(|name| real.items("/required").contains(name)),
        "minimum" => !is_int32(real) || ours[keyword] != i32::MIN,
        "maximum" => !is_int32(real) || ours[keyword] != i32::MAX,
        // Only quantities have one, which has a test of its own.
        "pattern" => real[keyword].is_null() || real["x-kubernetes-int-or-string"] != true,
        _ => ours[keyword] != real[keyword],
    }
}

fn is_laxer(ours: &Value, real: &Value) -> bool {
    ours[KEEPS_UNKNOWN] == true
        || ours.items("/required").len() < real.items("/required").len()
        || ours["pattern"].is_null() != real["pattern"].is_null()
        || is_int32(real) && (ours["minimum"].is_null() || ours["maximum"].is_null())
}
