//! `check` gives the verdict of a real API server.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use dsc_operator_engine::json::JsonExt;
use dsc_operator_manifests::yaml;
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

use crate::support::*;

/// Whether it is accepted, the kind, a field, and its value in YAML.
const CASES: &str = r#"
yes dsc  /spec null
yes dsc  /spec/components/ray/managementState null
no  dsc  /spec/components/ray/managementState ""
no  dsc  /spec/components/ray/managementState Unmanaged
no  dsc  /spec/components/rey null
no  dsc  /spec/components []
no  dsc  /spec/components/ray/devFlags/manifests [null]
yes dsc  /spec/components/ray/devFlags/manifests [{}]
no  dsc  /spec/components/trustyai/eval {}
no  dsc  /spec/components/kserve/modelCache {managementState: Managed}
yes dsc  /spec/components/kserve/modelCache {managementState: Managed, cacheSize: 5, nodeNames: [a]}
no  dsc  /spec/components/kserve/modelCache/cacheSize 1.5
no  dsc  /spec/components/kserve/modelCache/cacheSize 5GB
yes dsci /spec/applicationsNamespace ""
no  dsci /spec/applicationsNamespace "a\n"
no  dsci /spec/monitoring/alerting {}
no  dsci /spec/monitoring/traces/storage {backend: s3}
yes dsci /spec/monitoring/metrics {replicas: 2, storage: {}}
no  dsci /spec/monitoring/metrics {replicas: -1, storage: {}}
yes dsci /spec/monitoring/metrics/exporters {a: {b: c}, d: e, prometheus: null}
no  dsci /spec/monitoring/metrics/exporters {prometheus: a}
no  dsci /spec/monitoring/metrics/exporters {a: ""}
yes dsci /status {phase: 3, conditions: [{status: Maybe}]}
no  dsci /status {phases: Ready}
no  dsci /status {phase: {a: b}}
no  dsci /metadata/name Upper
no  dsci /metadata/name null
no  dsci /metadata/label {}
yes dsci /metadata/namespace any
yes dsci /metadata/creationTimestamp null
no  dsci /metadata/creationTimestamp today
yes dsci /metadata/labels {a.b/c: "", d: null}
no  dsci /metadata/labels {a: b c}
no  dsci /metadata/labels {A/b: c}
no  dsci /metadata/labels {a: true}
yes dsci /metadata/annotations {A/b: any text}
no  dsci /metadata/annotations {a/b/c: d}
no  dsci /metadata/finalizers [a b]
no  dsci /metadata/ownerReferences [{name: a}]
no  dsci /apiVersion dscinitialization.opendatahub.io/v1alpha1
no  dsci /kind DscInitialization
"#;

fn check(arguments: &[&str], files: &[PathBuf]) -> Result<Output> {
    Ok(Command::new(BINARY).arg("check").args(arguments).arg("-f").args(files).output()?)
}

fn cluster() -> Result<Sandbox> {
    let sandbox = Sandbox::start()?;
    let crds = [dsc_operator_api::dsc::DEFINITION, dsc_operator_api::dsci::DEFINITION];
    sandbox.install_crds(&crds.map(|definition| Object(json!(definition.crd()))))?;
    Ok(sandbox)
}

/// Whether each object is accepted, once the server and `check` are seen to agree.
fn verdicts(sandbox: &Sandbox, objects: &[Value]) -> Result<Vec<bool>> {
    let files: Vec<_> = (0..objects.len()).map(|index| sandbox.dir().join(format!("case-{index}.json"))).collect();
    files.iter().zip(objects).try_for_each(|(file, object)| fs::write(file, object.to_string()))?;
    let report = Object(serde_json::from_slice(&check(&["-o", "json"], &files)?.stdout)?);
    let (mut verdicts, mut disputes) = (Vec::new(), Vec::new());
    for (file, object) in files.iter().zip(objects) {
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let singular = api_version.split('.').next().unwrap_or_default();
        let answer =
            sandbox.post(&format!("/apis/{api_version}/{singular}s?dryRun=All&fieldValidation=Strict"), object);
        let error = report.items("/problems").iter().find(|it| it["file"] == json!(file) && it["severity"] == "error");
        if answer.is_ok() != error.is_none() {
            disputes.push(format!("{object}\n  server: {:?}\n  check: {error:?}", answer.as_ref().err()));
        }
        verdicts.push(answer.is_ok());
    }
    assert!(disputes.is_empty(), "{}", disputes.join("\n"));
    Ok(verdicts)
}

fn yaml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    Ok(files)
}

fn resources(files: &[PathBuf]) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for file in files {
        objects.extend(parse_yaml(&fs::read_to_string(file)?)?);
    }
    objects.retain(|object| [DSC.name, DSCI.name].contains(&object.text("/kind")));
    Ok(objects.into_iter().map(|object| object.0).collect())
}

/// Puts a value, of any type, in a field of the schema or one that is nearly so.
fn mutate(sample: &Value, rng: &mut TestRng) -> Value {
    let mut pick = |count: usize| rng.next_u32() as usize % count;
    let definition = dsc_operator_api::crds::definitions().find(|it| sample["kind"] == it.kind).expect("one of ours");
    let (root, mut object) = (definition.schema("v1"), sample.clone());
    let (mut schema, mut path) = (&root["properties"]["spec"], vec!["spec"]);
    while let Some(fields) = schema["properties"].as_object().filter(|it| !it.is_empty() && pick(8) > 0) {
        let (name, field) = fields.iter().nth(pick(fields.len())).expect("in range");
        path.push(if pick(20) == 0 { &name[1..] } else { name });
        schema = field;
    }
    let values = json!([
        null,
        {},
        [],
        ["a"],
        [{}],
        "",
        "a",
        "A b",
        "1Gi",
        "0.5",
        "a".repeat(64),
        "Managed",
        0,
        -1,
        2,
        0.5,
        true
    ]);
    let values = schema["enum"].as_array().filter(|_| pick(2) == 0).or(values.as_array()).expect("a list");
    object.set(&format!("/{}", path.join("/")), values[pick(values.len())].clone());
    object["apiVersion"] = format!("{}/{}", definition.group, definition.versions[pick(2)]).into();
    object
}

#[test]
fn it_agrees_with_the_api_server() -> Result<()> {
    let sandbox = cluster()?;
    let (mut objects, rows) = (Vec::new(), CASES.trim().lines());
    for row in rows.clone() {
        let (pointer, value) = row[9..].split_once(' ').expect("a field and a value");
        let mut object = if row[4..].starts_with("dsci") { DSCI } else { DSC }.named("any").empty().0;
        let value = parse_yaml(&format!("value: {value}"))?[0]["value"].clone();
        object.set(pointer, value);
        objects.push(object);
    }
    for (row, accepted) in rows.zip(verdicts(&sandbox, &objects)?) {
        assert_eq!(accepted, row.starts_with("yes"), "{row}");
    }

    let samples = resources(&yaml_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("config/samples"))?)?;
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mutants: Vec<_> = samples.iter().cycle().take(400).map(|sample| mutate(sample, &mut rng)).collect();
    let accepted = verdicts(&sandbox, &mutants)?.into_iter().filter(|accepted| *accepted).count();
    assert!((40..360).contains(&accepted), "{accepted} of 400 accepted: the mutations test only one verdict");

    // kubectl drops the first of two equal keys, which is why they are only a warning.
    let twice = sandbox.dir().join("twice.yaml");
    fs::write(&twice, format!("{}\nspec: {{}}\nspec: {{}}\n", yaml::to_string(&DSC.named("a").empty().0)?))?;
    let mut kubectl = sandbox.kubectl()?;
    let applied = kubectl.args(["apply", "--dry-run=server", "--validate=strict", "-f"]).arg(&twice).output()?;
    assert_eq!(applied.status.code(), check(&[], &[twice])?.status.code(), "{applied:?}");
    Ok(())
}

#[test]
#[ignore = "needs ../shared/data"]
fn users_files_pass_and_an_obsolete_one_is_refused_by_name() -> Result<()> {
    let folder = shared_data("user-files")?;
    let files = yaml_files(&folder)?;
    let (obsolete, current) = files.split_at(1);
    let refused = check(&[], obsolete)?;
    assert!(
        refused.status.code() == Some(1) && String::from_utf8(refused.stdout)?.contains("v1alpha1\" is not served")
    );
    let passed = check(&[], current)?;
    assert!(passed.status.success(), "{}", String::from_utf8(passed.stdout)?);

    let mut objects = resources(current)?;
    // kubectl leaves this out when it creates an object from an export.
    objects.iter_mut().for_each(|object| object["metadata"]["resourceVersion"] = Value::Null);
    assert!(verdicts(&cluster()?, &objects)?.into_iter().all(|accepted| accepted));
    Ok(())
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_others_are_checked() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    fs::write(folder.path().join("laughs"), format!("a0: &a0 x\n{laughs}"))?;
    fs::write(folder.path().join("deep"), "[".repeat(100_000))?;
    fs::write(folder.path().join("binary"), [0xff, 0xfe, 0])?;
    fs::File::create(folder.path().join("huge"))?.set_len(1 << 30)?;
    let sample = fs::File::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("config/samples/platform.yaml"))?;

    let arguments = ["check", "-f", "laughs", "deep", "binary", "-f", "huge", "absent", "-f", "-"];
    let output = Command::new(BINARY).current_dir(&folder).args(arguments).stdin(sample).output()?;
    let text = String::from_utf8(output.stdout)?;
    let wanted = [
        ("laughs", "error: invalid YAML"),
        ("deep", "error: invalid YAML"),
        ("binary", "error: is not UTF-8"),
        ("huge", "error: is larger than the limit of 16 MiB"),
        ("absent", "error: cannot be read"),
        ("2 resources checked", "5 errors, 0 warnings"),
    ];
    assert_eq!((output.status.code(), text.lines().count()), (Some(1), wanted.len()), "{text}");
    assert!(
        text.lines().zip(wanted).all(|(line, (file, cause))| line.starts_with(file) && line.contains(cause)),
        "{text}"
    );
    Ok(())
}
