//! Fuzz targets for what the operator parses itself. A panic is a finding.

use std::{fs, io::Write, path::Path};

use dsc_operator::testing::{admission_hooks, answer, assess, parse, validate};
use dsc_operator_engine::quantity;
use dsc_operator_manifests::download::{LIMITS, unpack};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

pub struct Target {
    pub name: &'static str,
    /// A sound input to start from.
    pub seed: fn() -> Vec<u8>,
    /// Says whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
}

const DSC: &str = "\
apiVersion: datasciencecluster.opendatahub.io/v1
kind: DataScienceCluster
metadata: {name: default-dsc}
spec:
  components:
    ray: &on {managementState: Managed}
    kserve:
      <<: *on
      devFlags: {manifests: [{uri: 'https://example.org/kserve.tar.gz'}]}
";

pub const TARGETS: &[Target] = &[
    Target { name: "file", seed: || DSC.into(), run: file },
    Target { name: "template", seed: || b"{{ .Name }}-{{ .Namespace }}.{{ .IngressDomain }}".into(), run: template },
    Target { name: "review", seed: admission_review, run: review },
    Target { name: "archive", seed: tarball, run: archive },
    Target { name: "quantity", seed: || b"1.5Gi".into(), run: amount },
];

/// A user's file, as `check`, `plan` and `health` read it.
fn file(data: &[u8]) -> bool {
    let entries = parse("file", &String::from_utf8_lossy(data));
    entries.iter().flatten().for_each(|entry| drop(assess(&entry.object)));
    validate(&[("file".into(), entries)]).valid
}

/// The Go templates of KServe's routing.
fn template(data: &[u8]) -> bool {
    let text = String::from_utf8_lossy(data);
    let [domain, _path] = ["domainTemplate", "pathTemplate"].map(|field| {
        let ingress = json!({"type": "Ingress", "domain": "a.org", field: text});
        let dsc = json!({
            "apiVersion": "datasciencecluster.opendatahub.io/v2",
            "kind": "DataScienceCluster",
            "metadata": {"name": "default-dsc"},
            "spec": {"components": {"kserve": {"managementState": "Managed", "ingress": ingress}}},
        });
        validate(&[("file".into(), parse("file", &dsc.to_string()))]).problems.is_empty()
    });
    domain
}

/// A request to the admission webhook, as each hook would get it.
fn review(data: &[u8]) -> bool {
    admission_hooks().iter().filter(|hook| answer(hook.as_ref(), data).is_ok()).count() > 0
}

/// A download, given without its compression, whose checksum would stop almost every input.
fn archive(data: &[u8]) -> bool {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    let packed = packer.write_all(data).and_then(|()| packer.finish()).expect("memory can be written");
    let parent = tempfile::tempdir().expect("there is a temporary folder");
    let folder = parent.path().join("inside");
    fs::create_dir(&folder).expect("it can be written");
    let result = unpack(&packed[..], Path::new("config"), &folder, &LIMITS);
    assert_eq!(fs::read_dir(parent.path()).expect("it can be read").count(), 1, "a file left its folder");
    result.is_ok()
}

fn amount(data: &[u8]) -> bool {
    let amount = quantity::thousandths(&String::from_utf8_lossy(data).into());
    amount.map(quantity::spelt).is_some_and(|spelt| quantity::thousandths(&spelt.into()).is_some())
}

fn admission_review() -> Vec<u8> {
    let kind = json!({"group": "serving.kserve.io", "version": "v1beta1", "kind": "InferenceService"});
    let annotations = json!({"serving.kserve.io/deploymentMode": "Serverless"});
    let object = json!({"kind": "InferenceService", "metadata": {"annotations": annotations}});
    let request = json!({"uid": "1", "operation": "CREATE", "kind": kind, "object": object});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string().into()
}

fn tarball() -> Vec<u8> {
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(2);
    // Paths this long are stored outside the checksummed header, where the fuzzer can change them.
    let path = format!("repo/config/{}/kustomization.yaml", "folder".repeat(20));
    archive
        .append_data(&mut header, path, &b"{}"[..])
        .and_then(|()| archive.into_inner())
        .expect("memory can be written")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_accepts_its_seed_and_survives_each_of_its_beginnings() {
        for target in TARGETS {
            let seed = (target.seed)();
            assert!((target.run)(&seed), "{} refuses its seed", target.name);
            (0..seed.len()).step_by(7).for_each(|end| _ = (target.run)(&seed[..end]));
        }
    }
}
