//! Rendering, with the real kustomize.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use serde_json::json;
use tempfile::TempDir;
use tokio::io::AsyncReadExt;

use super::*;
use crate::yaml;

/// Written past the test harness's capture, so that it shows in a run that passes.
pub fn skipped(why: &str) {
    writeln!(std::io::stderr(), "skipped {}: {why}", std::thread::current().name().unwrap_or_default()).unwrap();
}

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
struct Lab {
    root: TempDir,
    recipe: Recipe,
}

impl Lab {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let parameter =
            |file: &str, key: &str, add_if_missing| Parameter { file: file.into(), key: key.into(), add_if_missing };
        let parameters = vec![
            parameter("default/params.env", "image", false),
            parameter("default/params.env", "unused-image", false),
            parameter("default/params.env", "state", true),
            parameter("default/params.env", "extra", true),
            parameter("missing.env", "extra", true),
        ];
        let lab = Self {
            recipe: Recipe {
                folder: root.path().join("small"),
                overlay: String::new(),
                parameters,
                is_downloaded: false,
            },
            root,
        };
        let versions = json!([{"name": "v1", "schema": {"openAPIV3Schema": {"description": "long ".repeat(2000)}}}]);
        let crd = CRD.object("", "things.test").with("spec", json!({"group": "test", "versions": versions}));
        lab.write("default/crd.yaml", &crd.0.to_string());
        lab.write("default/kustomization.yaml", KUSTOMIZATION);
        lab.write("default/objects.yaml", OBJECTS);
        lab.write("default/vars.yaml", "varReference: [{kind: ConfigMap, path: data}, {kind: Deployment, path: spec/template/spec/containers/image}]");
        lab.write("default/params.env", PARAMS);
        lab
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.recipe.folder.join(file);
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
        renderer.kustomize.program = program.into();
        renderer
    }

    async fn render(&self) -> Result<Rendered, RenderError> {
        self.renderer(kustomize()).render(&self.recipe).await
    }

    async fn render_without_kustomize(&self) -> Result<Rendered, RenderError> {
        self.renderer(self.root.path().join("absent")).render(&self.recipe).await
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
fn whole(rendered: &Rendered, values: &[(&str, &str)]) -> Vec<Object> {
    let values: BTreeMap<_, _> = values.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let join = |Manifest { mut object, versions }| {
        if let Some::<Bulk>(versions) = versions {
            object.set(&["spec", "versions"], serde_json::from_str::<Value>(versions.read().unwrap().get()).unwrap());
        }
        object
    };
    rendered.manifests(&values).into_iter().map(join).collect()
}

/// Kustomize's own output, with `params` as the overlay's params file.
fn direct(folder: &Path, overlay: &str, params: &str) -> Vec<Object> {
    let scratch = TempDir::new().unwrap();
    let copy = scratch.path().join("copy");
    tree::copy(folder, &copy).unwrap();
    fs::write(copy.join(overlay).join("params.env"), params).unwrap();
    let built = Command::new(kustomize()).arg("build").arg(copy.join(overlay)).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    yaml::objects(str::from_utf8(&built.stdout).unwrap()).unwrap()
}

#[tokio::test]
async fn filling_equals_a_direct_render() {
    let lab = Lab::new();
    let rendered = lab.render().await.unwrap();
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
        assert_eq!(whole(&rendered, values), direct(&lab.recipe.folder, "default", params), "{values:?}");
    }
    assert_eq!(fs::read_to_string(lab.recipe.folder.join("default/params.env")).unwrap(), PARAMS);
}

#[tokio::test]
async fn filling_equals_a_direct_render_of_the_real_kserve() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/manifests/odh-2.35/kserve");
    let Ok(own) = fs::read_to_string(folder.join("overlays/odh/params.env")) else {
        return skipped("../shared is not there");
    };
    let keys: Vec<_> = own.lines().map(|line| tree::split(line).0).collect();
    let parameter =
        |key: &&str| Parameter { file: "overlays/odh/params.env".into(), key: key.to_string(), add_if_missing: false };
    let mut lab = Lab::new();
    lab.recipe = Recipe {
        folder,
        overlay: "overlays/odh".into(),
        parameters: keys.iter().map(parameter).collect(),
        ..lab.recipe
    };
    let rendered = lab.render().await.unwrap();

    let params: String = keys.iter().map(|key| format!("{key}=mirror.test/{key}:1\n")).collect();
    let objects = whole(&rendered, &params.lines().map(tree::split).collect::<Vec<_>>());
    assert_eq!(objects.len(), 48);
    for (filled, built) in objects.iter().zip(direct(&lab.recipe.folder, "overlays/odh", &params)) {
        assert!(*filled == built, "{} differs", built.id());
    }
    assert_eq!(rendered.releases()[0]["name"], "KServe");
}

#[tokio::test]
async fn a_large_crds_versions_stay_on_disk_and_outlive_the_cache() {
    let lab = Lab::new();
    let manifests = lab.render().await.unwrap().manifests(&BTreeMap::new());
    fs::remove_dir_all(lab.cache()).unwrap();
    let [crd] = manifests.iter().filter(|manifest| manifest.versions.is_some()).collect::<Vec<_>>()[..] else {
        panic!("expected one large CRD")
    };
    assert_eq!(crd.object.0["spec"], json!({"group": "test"}));
    let versions = crd.versions.as_ref().unwrap();
    assert_eq!(crate::digest::of(versions.read().unwrap().get()), versions.digest());
}

#[tokio::test]
async fn the_cache_goes_by_content_and_needs_no_kustomize() {
    let mut lab = Lab::new();
    let (first, second) = tokio::join!(lab.render(), lab.render());
    let objects = whole(&first.unwrap(), &[]);
    assert_eq!(whole(&second.unwrap(), &[]), objects);
    assert_eq!(lab.cached().len(), 1);

    let moved = lab.root.path().join("moved");
    fs::rename(&lab.recipe.folder, &moved).unwrap();
    lab.recipe.folder = moved;
    std::os::unix::fs::symlink("nowhere", lab.recipe.folder.join("dangling")).unwrap();
    let last_written = || fs::metadata(lab.cache()).unwrap().modified().unwrap();
    let before = last_written();
    assert_eq!(whole(&lab.render_without_kustomize().await.unwrap(), &[]), objects);
    assert_eq!(last_written(), before);

    let parameter = lab.recipe.parameters.pop().unwrap();
    assert_eq!(lab.render_without_kustomize().await.unwrap_err(), RenderError::NoKustomize);
    lab.recipe.parameters.push(parameter);
    lab.write("default/params.env", "image=own:2\nstate=on");
    assert_eq!(lab.render_without_kustomize().await.unwrap_err(), RenderError::NoKustomize);
}

#[tokio::test]
async fn a_damaged_file_is_never_used() {
    let lab = Lab::new();
    let in_use = lab.render().await.unwrap();
    let objects = whole(&in_use, &[]);
    let file = &lab.cached()[0];
    let sound = fs::read(file).unwrap();
    let flipped = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    for damaged in [Vec::new(), sound[..sound.len() - 1].to_vec(), flipped(100), flipped(sound.len() - 100)] {
        fs::write(file, damaged).unwrap();
        assert_eq!(whole(&lab.render().await.unwrap(), &[]), objects);
        assert_eq!(fs::read(file).unwrap(), sound);
    }
    let emptied = in_use.manifests(&BTreeMap::new()).into_iter().find_map(|manifest| manifest.versions).unwrap();
    assert!(emptied.read().is_err());
}

#[tokio::test]
async fn releases_are_trimmed_and_need_a_version() {
    let lab = Lab::new();
    assert!(lab.render().await.unwrap().releases().is_empty());
    lab.write("component_metadata.yaml", "\u{feff}releases:\n- {name: a, version: 1.10, repoUrl: u}\n- {name: b, version: ' v2 '}\n- {name: c, version: ' '}\n- {name: d}");
    let expected = [json!({"name": "a", "version": "1.10", "repoUrl": "u"}), json!({"name": "b", "version": "v2"})];
    assert_eq!(lab.render().await.unwrap().releases(), expected);
}

#[tokio::test]
async fn a_fault_in_the_tree_is_named_the_same_way_every_time() {
    type Fault = fn(&mut Lab);
    let faults: [(Fault, &str); 6] = [
        (|lab| lab.write("default/kustomization.yaml", "resources: [gone.yaml]"), "small/default/gone.yaml"),
        (|lab| lab.write("component_metadata.yaml", "releases: ["), "small/component_metadata.yaml: invalid YAML"),
        (|lab| lab.recipe.overlay = "other".into(), "small/other: no kustomization.yaml"),
        (|lab| lab.recipe.overlay = "../small".into(), "may not have `..`"),
        (|lab| lab.recipe.parameters[0].file = "../params.env".into(), "may not have `..`"),
        (|lab| lab.recipe.folder.push("gone"), "small/gone: No such file"),
    ];
    for (fault, cause) in faults {
        let mut lab = Lab::new();
        fault(&mut lab);
        let error = lab.render().await.unwrap_err();
        assert!(error.is_permanent() && error.to_string().contains(cause), "{error}");
        assert_eq!(lab.render().await.unwrap_err(), error);
    }
}

#[tokio::test]
async fn a_plugin_is_not_run() {
    let lab = Lab::new();
    lab.write("default/kustomization.yaml", "generators: [plugin.yaml]");
    lab.write("default/plugin.yaml", "{apiVersion: plugins.test/v1, kind: Generator, metadata: {name: g}}");
    let error = lab.render().await.unwrap_err().to_string();
    assert!(error.contains("plugins disabled"), "{error}");
}

#[tokio::test]
async fn an_unwritable_cache_is_named() {
    let lab = Lab::new();
    fs::write(lab.cache(), "a file").unwrap();
    let error = lab.render().await.unwrap_err();
    assert!(matches!(&error, RenderError::Cache(text) if text.starts_with(lab.cache().to_str().unwrap())), "{error}");
}

#[tokio::test]
async fn kustomize_has_a_time_limit() {
    let lab = Lab::new();
    let mut renderer = lab.renderer(lab.stuck_kustomize().0);
    renderer.kustomize.time_limit = Duration::from_millis(50);
    assert_eq!(renderer.render(&lab.recipe).await.unwrap_err(), RenderError::TimeLimit(Duration::from_millis(50)));
    assert!(lab.cached().is_empty());
}

#[tokio::test]
async fn dropping_a_render_ends_kustomize_and_leaves_nothing() {
    let lab = Lab::new();
    let (program, alive) = lab.stuck_kustomize();
    let renderer = lab.renderer(program);
    let mut alive = tokio::select! {
        ended = renderer.render(&lab.recipe) => panic!("{ended:?}"),
        started = tokio::fs::File::open(alive) => started.unwrap(),
    };
    assert_eq!(alive.read(&mut [0]).await.unwrap(), 0);
    assert!(lab.cached().is_empty());
}

#[tokio::test]
async fn kustomizes_output_has_a_limit() {
    let lab = Lab::new();
    let mut renderer = lab.renderer(kustomize());
    renderer.kustomize.output_limit = 1000;
    assert_eq!(renderer.render(&lab.recipe).await.unwrap_err(), RenderError::OutputLimit(1000));
    assert!(lab.cached().is_empty());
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
    let mut lab = Lab::new();
    lab.recipe.is_downloaded = true;
    assert_eq!(whole(&lab.render().await.unwrap(), &[]).len(), 4);
    lab.write("inner/kustomization.yaml", &with_url("resources: [../default, 'URL']"));
    lab.write("default/patcher.yaml", &with_url("{apiVersion: builtin, kind: PatchTransformer, path: 'URL'}"));
    for (kustomization, cause) in cases {
        lab.write("default/kustomization.yaml", &with_url(kustomization));
        let error = lab.render_without_kustomize().await.unwrap_err();
        assert!(error.is_permanent() && error.to_string().contains(&with_url(cause)), "{kustomization}: {error}");
    }
}

#[test]
fn every_real_tree_would_pass_as_a_download() {
    let Ok(root) = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/manifests/odh-2.35").canonicalize()
    else {
        return skipped("there is no ../shared/data/manifests");
    };
    for component in crate::catalog::COMPONENTS {
        for it in component.trees {
            let folder = root.join(component.key).join(it.folder);
            assert_eq!(confine::check(&folder, &tree::overlay(&folder, it.overlay).unwrap()), Ok(()), "{folder:?}");
        }
    }
}
