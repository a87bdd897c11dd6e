//! Rendering, with the real kustomize.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use dsc_operator_engine::{digest, json::JsonExt, plan::Desired};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::AsyncReadExt;

use super::*;
use crate::{object, params, tree::Parameter, yaml};

const KUSTOMIZATION: &str = "
resources: [objects.yaml, crd.yaml]
namePrefix: small-
configMapGenerator: [{name: params, envs: [params.env]}]
configurations: [vars.yaml]
vars: [{name: image, objref: {apiVersion: v1, kind: ConfigMap, name: params}, fieldref: {fieldpath: data.image}}]
replacements:
  - source: {kind: ConfigMap, name: params, fieldPath: data.state}
    targets:
      - {select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.0.value]}
      - {select: {kind: Deployment}, fieldPaths: [metadata.annotations.path], options: {delimiter: /, index: 1}}
";
const OBJECTS: &str = r#"
apiVersion: apps/v1
kind: Deployment
metadata: {name: server, annotations: {path: a/b/c}}
spec:
  template:
    spec:
      containers: [{name: main, image: $(image), env: [{name: STATE, value: x}], envFrom: [{configMapRef: {name: params}}]}]
      volumes: [{name: key, secret: {secretName: key, defaultMode: 0440}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config}
data: {json: '{"image": "$(image)"}', yaml: "image: $(image)\n"}
"#;
const PARAMS: &str = "\u{feff}# images\r\n  image=own:1\r\n\r\nstate=on\r\nother=a=b";

/// A small tree with a large CRD, and an empty cache.
struct Fixture {
    root: TempDir,
    key: RenderKey,
}

impl Fixture {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let parameter = |file, key, add_if_missing| Parameter { file, key, add_if_missing };
        let parameters = vec![
            parameter("default/params.env", "image", false),
            parameter("default/params.env", "unused-image", false),
            parameter("default/params.env", "state", true),
            parameter("default/params.env", "extra", true),
            parameter("missing.env", "extra", true),
        ];
        let fixture = Self {
            key: RenderKey {
                folder: root.path().join("small"),
                overlay: String::new(),
                parameters,
                is_downloaded: false,
                chart: None,
                tag: None,
            },
            root,
        };
        let versions = json!([{"name": "v1", "schema": {"openAPIV3Schema": {"description": "long ".repeat(2000)}}}]);
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "things.test"},
            "spec": {"group": "test", "versions": versions},
        });
        fixture.write("default/crd.yaml", &crd.to_string());
        fixture.write("default/kustomization.yaml", KUSTOMIZATION);
        fixture.write("default/objects.yaml", OBJECTS);
        fixture.write("default/vars.yaml", "varReference: [{kind: ConfigMap, path: data}, {kind: Deployment, path: spec/template/spec/containers/image}]");
        fixture.write("default/params.env", PARAMS);
        fixture
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.key.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    fn cached(&self) -> Vec<PathBuf> {
        fs::read_dir(self.cache()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    fn renderer(&self, program: impl Into<PathBuf>) -> Renderer {
        let mut renderer = Renderer::new(self.cache());
        renderer.programs.kustomize = program.into();
        renderer
    }

    async fn render(&self) -> Result<Rendered, RenderError> {
        self.renderer(kustomize()).render(&self.key).await
    }

    async fn render_without_kustomize(&self) -> Result<Rendered, RenderError> {
        self.renderer(self.root.path().join("absent")).render(&self.key).await
    }

    /// A kustomize that never ends, and a pipe that it holds open while it lives.
    fn stuck_kustomize(&self) -> (PathBuf, PathBuf) {
        let script =
            r#"mkfifo alive; printf '#!/bin/sh\nexec sleep 600 3>"$(dirname "$0")/alive"\n' >stuck; chmod +x stuck"#;
        assert!(Command::new("sh").args(["-ec", script]).current_dir(&self.root).status().unwrap().success());
        (self.root.path().join("stuck"), self.root.path().join("alive"))
    }
}

fn kustomize() -> PathBuf {
    sandbox::Tools::find().and_then(|tools| tools.path("kustomize")).unwrap()
}

/// The objects as the API server would get them.
fn whole(rendered: &Rendered, values: &[(&str, &str)]) -> Vec<Value> {
    let values: BTreeMap<_, _> = values.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let join = |Desired { mut object, crd_versions, .. }| {
        if let Some(versions) = crd_versions {
            object.data.set("/spec/versions", serde_json::from_str::<Value>(versions.read().unwrap().get()).unwrap());
        }
        json!(object)
    };
    rendered.objects(&values).into_iter().map(join).collect()
}

/// Kustomize's own output, with `params` as the overlay's params file.
fn direct(folder: &Path, overlay: &str, params: &str) -> Vec<Value> {
    let scratch = TempDir::new().unwrap();
    let copy = scratch.path().join("copy");
    folder::copy(folder, &copy).unwrap();
    fs::write(copy.join(overlay).join("params.env"), params).unwrap();
    let built = Command::new(kustomize()).arg("build").arg(copy.join(overlay)).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let manifests = yaml::objects(str::from_utf8(&built.stdout).unwrap()).unwrap();
    manifests.into_iter().map(|manifest| json!(object::parse(manifest).unwrap())).collect()
}

#[tokio::test]
async fn filling_equals_a_direct_render() {
    let fixture = Fixture::new();
    let rendered = fixture.render().await.unwrap();
    for (values, params) in [
        (&[][..], PARAMS),
        (
            &[("image", ""), ("unused-image", "u"), ("state", ""), ("extra", "")],
            "image=own:1\nstate=\nextra=\nother=a=b",
        ),
        (&[("image", "r.test/i@sha256:0"), ("state", "false")], "image=r.test/i@sha256:0\nstate=false\nother=a=b"),
        (
            &[("state", "0644"), ("extra", r#"{"a":"<é> & \"#)],
            "image=own:1\nstate=0644\nother=a=b\nextra={\"a\":\"<é> & \\",
        ),
    ] {
        assert_eq!(whole(&rendered, values), direct(&fixture.key.folder, "default", params), "{values:?}");
    }
    assert_eq!(fs::read_to_string(fixture.key.folder.join("default/params.env")).unwrap(), PARAMS);
}

#[tokio::test]
#[ignore = "needs ../shared/data/manifests"]
async fn filling_equals_a_direct_render_of_a_real_tree() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/manifests/odh-2.35/kserve");
    let own = fs::read_to_string(folder.join("overlays/odh/params.env")).unwrap().leak();
    let keys: Vec<_> = own.lines().map(|line| params::split(line).0).collect();
    let parameter = |&key| Parameter { file: "overlays/odh/params.env", key, add_if_missing: false };
    let mut fixture = Fixture::new();
    fixture.key = RenderKey {
        folder,
        overlay: "overlays/odh".into(),
        parameters: keys.iter().map(parameter).collect(),
        ..fixture.key
    };
    let rendered = fixture.render().await.unwrap();

    let params: String = keys.iter().map(|key| format!("{key}=mirror.test/{key}:1\n")).collect();
    let objects = whole(&rendered, &params.lines().map(params::split).collect::<Vec<_>>());
    assert_eq!(objects.len(), 48);
    for (filled, built) in objects.iter().zip(direct(&fixture.key.folder, "overlays/odh", &params)) {
        assert!(*filled == built, "{} differs", built["metadata"]["name"]);
    }
    assert_eq!(rendered.releases()[0].name, "KServe");
}

#[tokio::test]
async fn a_large_crds_versions_stay_on_disk_and_outlive_the_cache() {
    let fixture = Fixture::new();
    let manifests = fixture.render().await.unwrap().objects(&BTreeMap::new());
    fs::remove_dir_all(fixture.cache()).unwrap();
    let [crd] = manifests.iter().filter(|manifest| manifest.crd_versions.is_some()).collect::<Vec<_>>()[..] else {
        panic!("expected one large CRD")
    };
    assert_eq!(crd.object.data["spec"], json!({"group": "test"}));
    let versions = crd.crd_versions.as_ref().unwrap();
    assert_eq!(digest::of(versions.read().unwrap().get()), versions.digest);
}

#[tokio::test]
async fn the_cache_goes_by_content_and_needs_no_kustomize() {
    let mut fixture = Fixture::new();
    let (first, second) = tokio::join!(fixture.render(), fixture.render());
    let objects = whole(&first.unwrap(), &[]);
    assert_eq!(whole(&second.unwrap(), &[]), objects);
    assert_eq!(fixture.cached().len(), 1);

    let moved = fixture.root.path().join("moved");
    fs::rename(&fixture.key.folder, &moved).unwrap();
    fixture.key.folder = moved;
    std::os::unix::fs::symlink("nowhere", fixture.key.folder.join("dangling")).unwrap();
    let last_written = || fs::metadata(fixture.cache()).unwrap().modified().unwrap();
    let before = last_written();
    assert_eq!(whole(&fixture.render_without_kustomize().await.unwrap(), &[]), objects);
    assert_eq!(last_written(), before);

    let parameter = fixture.key.parameters.pop().unwrap();
    assert_eq!(fixture.render_without_kustomize().await.unwrap_err(), RenderError::NotInstalled(Program::Kustomize));
    fixture.key.parameters.push(parameter);
    fixture.write("default/params.env", "image=own:2\nstate=on");
    assert_eq!(fixture.render_without_kustomize().await.unwrap_err(), RenderError::NotInstalled(Program::Kustomize));
}

#[tokio::test]
async fn a_damaged_file_is_never_used() {
    let fixture = Fixture::new();
    let in_use = fixture.render().await.unwrap();
    let objects = whole(&in_use, &[]);
    let file = &fixture.cached()[0];
    let sound = fs::read(file).unwrap();
    let flipped = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    for damaged in [Vec::new(), sound[..sound.len() - 1].to_vec(), flipped(100), flipped(sound.len() - 100)] {
        fs::write(file, damaged).unwrap();
        assert_eq!(whole(&fixture.render().await.unwrap(), &[]), objects);
        assert_eq!(fs::read(file).unwrap(), sound);
    }
    let emptied = in_use.objects(&BTreeMap::new()).into_iter().find_map(|manifest| manifest.crd_versions).unwrap();
    assert!(emptied.read().is_err());
}

#[tokio::test]
async fn releases_are_trimmed_and_need_a_version() {
    let fixture = Fixture::new();
    assert!(fixture.render().await.unwrap().releases().is_empty());
    fixture.write("component_metadata.yaml", "\u{feff}releases:\n- {name: a, version: 1.10, repoUrl: u}\n- {name: b, version: ' v2 '}\n- {name: c, version: ' '}\n- {name: d}");
    let expected = [json!({"name": "a", "version": "1.10", "repoUrl": "u"}), json!({"name": "b", "version": "v2"})];
    assert_eq!(json!(fixture.render().await.unwrap().releases()), json!(expected));
}

#[tokio::test]
async fn a_fault_in_the_tree_is_named_the_same_way_every_time() {
    type Fault = fn(&mut Fixture);
    let faults: [(Fault, &str); 7] = [
        (
            |fixture| {
                fixture.write("default/crd.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: a, finalizers: 1}}")
            },
            "Pod small-a has invalid metadata",
        ),
        (|fixture| fixture.write("default/kustomization.yaml", "resources: [gone.yaml]"), "small/default/gone.yaml"),
        (
            |fixture| fixture.write("component_metadata.yaml", "releases: ["),
            "small/component_metadata.yaml: invalid YAML",
        ),
        (|fixture| fixture.key.overlay = "other".into(), "small/other: no kustomization.yaml"),
        (|fixture| fixture.key.overlay = "../small".into(), "may not have `..`"),
        (|fixture| fixture.key.parameters[0].file = "../params.env", "may not have `..`"),
        (|fixture| fixture.key.folder.push("gone"), "small/gone: No such file"),
    ];
    for (fault, cause) in faults {
        let mut fixture = Fixture::new();
        fault(&mut fixture);
        let error = fixture.render().await.unwrap_err();
        assert!(error.is_permanent() && error.to_string().contains(cause), "{error}");
        assert_eq!(fixture.render().await.unwrap_err(), error);
    }
}

#[tokio::test]
async fn a_plugin_is_not_run() {
    let fixture = Fixture::new();
    fixture.write("default/kustomization.yaml", "generators: [plugin.yaml]");
    fixture.write("default/plugin.yaml", "{apiVersion: plugins.test/v1, kind: Generator, metadata: {name: g}}");
    let error = fixture.render().await.unwrap_err().to_string();
    assert!(error.contains("plugins disabled"), "{error}");
}

#[tokio::test]
async fn an_unwritable_cache_is_named() {
    let fixture = Fixture::new();
    fs::write(fixture.cache(), "a file").unwrap();
    let error = fixture.render().await.unwrap_err();
    assert!(
        matches!(&error, RenderError::Cache(text) if text.starts_with(fixture.cache().to_str().unwrap())),
        "{error}"
    );
}

#[tokio::test]
async fn kustomize_has_a_time_limit() {
    let fixture = Fixture::new();
    let mut renderer = fixture.renderer(fixture.stuck_kustomize().0);
    renderer.programs.timeout = Duration::from_millis(50);
    assert_eq!(
        renderer.render(&fixture.key).await.unwrap_err(),
        RenderError::Timeout(Program::Kustomize, Duration::from_millis(50))
    );
    assert!(fixture.cached().is_empty());
}

#[tokio::test]
async fn dropping_a_render_ends_kustomize_and_leaves_nothing() {
    let fixture = Fixture::new();
    let (program, alive) = fixture.stuck_kustomize();
    let renderer = fixture.renderer(program);
    let mut alive = tokio::select! {
        ended = renderer.render(&fixture.key) => panic!("{ended:?}"),
        started = tokio::fs::File::open(alive) => started.unwrap(),
    };
    assert_eq!(alive.read(&mut [0]).await.unwrap(), 0);
    assert!(fixture.cached().is_empty());
}

#[tokio::test]
async fn kustomizes_output_has_a_limit() {
    let fixture = Fixture::new();
    let mut renderer = fixture.renderer(kustomize());
    renderer.programs.output_limit = 1000;
    assert_eq!(renderer.render(&fixture.key).await.unwrap_err(), RenderError::OutputLimit(Program::Kustomize, 1000));
    assert!(fixture.cached().is_empty());
}

#[tokio::test]
async fn a_download_reaches_nothing_outside_itself() {
    let cases = [
        ("resources: ['URL']", "is remote"),
        ("Reſources: ['URL']", "is remote"),
        ("resources: [../inner]", "inner/kustomization.yaml: \"URL\" is remote"),
        ("resources: [!!binary aHR0cDovL2EuaW52YWxpZC94]", "is remote"),
        ("bases: [GitHub.com/org/repo]", "is remote"),
        ("components: ['git@a.invalid:org/repo']", "is remote"),
        ("resources: ['file:///srv/repo']", "is remote"),
        ("crds: ['URL']", "is remote"),
        ("configurations: ['URL']", "is remote"),
        ("openapi: {path: 'URL'}", "is remote"),
        ("patches: [{path: 'URL'}]", "is remote"),
        ("patchesJson6902: [{path: 'URL'}]", "is remote"),
        ("patchesStrategicMerge: ['URL']", "is remote"),
        ("replacements: [{path: 'URL'}]", "is remote"),
        ("configMapGenerator: [{name: a, files: ['key=URL']}]", "is remote"),
        ("secretGenerator: [{name: a, envs: ['URL']}]", "is remote"),
        ("transformers: ['{apiVersion: builtin, kind: PatchTransformer, path: \"URL\"}']", "is remote"),
        ("transformers: [patcher.yaml]", "is remote"),
        ("transformers: [../inner]", "folder of plugins"),
        ("generators: [crd.yaml]", "plugins are not allowed"),
        ("helmCharts: [{name: a}]", "Helm"),
        ("generators: ['{apiVersion: builtin, kind: HelmChartInflationGenerator}']", "Helm"),
        ("resources: [../../other]", "outside the download"),
        ("resources: [/srv]", "outside the download"),
        ("resources: [gone]", "not in the download"),
        ("{resources: [], <<: {resources: ['URL']}}", "invalid YAML"),
        ("{resources: ['URL'], resources: []}", "invalid YAML"),
    ];
    let with_url = |text: &str| text.replace("URL", "http://a.invalid/x");
    let mut fixture = Fixture::new();
    fixture.key.is_downloaded = true;
    assert_eq!(whole(&fixture.render().await.unwrap(), &[]).len(), 4);
    fixture.write("inner/kustomization.yaml", &with_url("resources: [../default, 'URL']"));
    fixture.write("default/patcher.yaml", &with_url("{apiVersion: builtin, kind: PatchTransformer, path: 'URL'}"));
    for (kustomization, cause) in cases {
        fixture.write("default/kustomization.yaml", &with_url(kustomization));
        let error = fixture.render_without_kustomize().await.unwrap_err();
        assert!(error.is_permanent() && error.to_string().contains(&with_url(cause)), "{kustomization}: {error}");
    }
}
