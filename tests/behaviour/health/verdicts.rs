//! `health` and the Argo CD checks give the right verdicts, and the same ones.

use std::{fs, path::Path};

use mlua::{IntoLua, Lua, LuaOptions, StdLib};
use proptest::{
    prelude::*,
    sample::select,
    strategy::ValueTree,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};

use super::{LLM, OLDER_LLM, health, printed};
use crate::support::*;

const SCRIPTS: [(Kind, &str); 4] =
    [(DSC, "platform.lua"), (DSCI, "platform.lua"), (INFERENCE_SERVICE, "model.lua"), (LLM.kind, "llm.lua")];

/// The verdict, the kind, conditions as `type=status:reason`, and the rest of the status. The generation is 2.
/// `stop` is an LLMInferenceService with the stop annotation, and `old` one of the older version.
const CASES: &str = "
Healthy     isvc Ready=True,RoutesReady=True,Stopped=False {modelStatus: {transitionStatus: UpToDate}, observedGeneration: 1}
Healthy     isvc Ready=True {modelStatus: {transitionStatus: '', lastFailureInfo: {reason: ModelLoadFailed}}}
Healthy     isvc Ready=True {deploymentMode: Serverless, ZERO, components: {predictor: {latestCreatedRevision: a, latestReadyRevision: a}}}
Healthy     isvc Ready=True {deploymentMode: Knative, ZERO, components: {predictor: {latestCreatedRevision: a, latestReadyRevision: a}}}
Healthy     isvc Ready=True {ZERO, components: {predictor: {latestCreatedRevision: a, latestReadyRevision: a}}}
Progressing isvc Ready=True {deploymentMode: Serverless, ZERO, components: {predictor: {latestCreatedRevision: b, latestReadyRevision: a}}}
Progressing isvc Ready=True {deploymentMode: RawDeployment, ZERO, components: {predictor: {latestCreatedRevision: a, latestReadyRevision: a}}}
Progressing isvc Ready=True {deploymentMode: Serverless, ZERO}
Progressing isvc - null
Progressing isvc Ready=Unknown:RevisionMissing {ZERO}
Progressing isvc Ready=False,PredictorReady=False {ZERO}
Progressing isvc Ready=True,CanaryPredictorReady=False {modelStatus: {transitionStatus: UpToDate}}
Degraded    isvc Ready=True {modelStatus: {transitionStatus: BlockedByFailedLoad}}
Degraded    isvc - {modelStatus: {transitionStatus: InvalidSpec}}
Degraded    isvc Ready=False {modelStatus: {transitionStatus: UpToDate, states: {activeModelState: FailedToLoad}}}
Degraded    isvc PredictorReady=False:ProgressDeadlineExceeded {ZERO}
Suspended   isvc Ready=False:Stopped,Stopped=True {modelStatus: {transitionStatus: InvalidSpec}}
Healthy     llm  Ready=True,PresetsCombined=True,WorkloadsReady=True,RouterReady=True {observedGeneration: 2}
Healthy     old  Ready=True {observedGeneration: 2}
Healthy     llm  Ready=True,GroupReady=False:ModelNameMismatch,GroupDegraded=True,OciImageVolumeCompatible=False {}
Healthy     stop Ready=True {observedGeneration: 2}
Progressing llm  - null
Progressing llm  Ready=True {observedGeneration: 1}
Progressing llm  Ready=False,PresetsCombined=False:ConfigNotFound {observedGeneration: 1}
Progressing llm  Ready=False:MinimumReplicasUnavailable,MainWorkloadReady=False:MinimumReplicasUnavailable {}
Progressing llm  Ready=False:WaitingForGateway,InferencePoolReady=False:WaitingForGateway {}
Progressing llm  Ready=False:Stopped,MainWorkloadReady=False:Stopped {}
Degraded    llm  Ready=True,PresetsCombined=False:ConfigNotFound {observedGeneration: 2}
Degraded    llm  Ready=Unknown,PresetsCombined=False:CombineBaseError {}
Degraded    llm  Ready=False,GatewaysReady=False:RefsInvalid {}
Degraded    llm  Ready=False,HTTPRoutesReady=False:GatewayPreconditionNotMet {}
Degraded    llm  Ready=False,MainWorkloadReady=False:ScalingCRDNotFound {}
Degraded    old  Ready=False,MainWorkloadReady=False:ProgressDeadlineExceeded {}
Suspended   stop Ready=False:Stopped,MainWorkloadReady=False:Stopped {observedGeneration: 2}
Progressing dsc  - null
Progressing dsc  - {observedGeneration: -1}
Progressing dsc  Ready=True {observedGeneration: 1}
Progressing dsc  Ready=False,Stalled=True {observedGeneration: 1}
Progressing dsc  Ready=False,Reconciling=True {observedGeneration: 2}
Degraded    dsc  Ready=False,Stalled=True {observedGeneration: 2}
Healthy     dsc  Ready=True,RayReady=False:Removed {observedGeneration: 2}
Progressing dsci Ready=False {observedGeneration: 2, phase: Ready}
Healthy     dsci Available=True {phase: Ready}
Degraded    dsci Available=False {phase: Error}
";

fn case(line: &str) -> Result<(String, Object)> {
    let words: Vec<_> = line.split_whitespace().collect();
    let pending = "modelStatus: {transitionStatus: InProgress, states: {targetModelState: Pending}}";
    let mut status: Value = serde_saphyr::from_str(&words[3..].join(" ").replace("ZERO", pending))?;
    for (name, rest) in words[2].split(',').filter_map(|it| it.split_once('=')) {
        let (value, reason) = rest.split_once(':').unwrap_or((rest, ""));
        let earlier = status["conditions"].as_array().cloned().unwrap_or_default();
        status["conditions"] =
            [earlier, vec![json!({"type": name, "status": value, "reason": reason})]].concat().into();
    }
    let id = match words[1] {
        "isvc" => MODEL,
        "llm" | "stop" => LLM,
        "old" => OLDER_LLM,
        "dsc" => THE_DSC,
        _ => THE_DSCI,
    };
    let metadata =
        json!({"generation": 2, "annotations": {"serving.kserve.io/stop": (words[1] == "stop").to_string()}});
    Ok((words[0].into(), id.with(json!({"metadata": metadata, "status": status}))))
}

fn config(file: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("config/argocd").join(file)
}

/// As Argo CD hands an object over: null is nil.
fn to_lua<'a>(lua: &'a Lua, value: &Value) -> mlua::Result<mlua::Value<'a>> {
    match value {
        Value::Null => Ok(mlua::Nil),
        Value::Bool(flag) => flag.into_lua(lua),
        Value::Number(number) => number.as_f64().into_lua(lua),
        Value::String(text) => text.as_str().into_lua(lua),
        Value::Array(items) => items
            .iter()
            .filter(|it| !it.is_null())
            .map(|it| to_lua(lua, it))
            .collect::<mlua::Result<Vec<_>>>()?
            .into_lua(lua),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| Ok((key.as_str(), to_lua(lua, value)?)));
            lua.create_table_from(fields.collect::<mlua::Result<Vec<_>>>()?)?.into_lua(lua)
        }
    }
}

/// Runs the check that `argocd-cm` has for the object, with no `string` and no `math`, as in Argo CD.
fn run_check(argocd_cm: &Object, object: &Object) -> mlua::Result<[String; 2]> {
    let lua = Lua::new_with(StdLib::TABLE | StdLib::PACKAGE, LuaOptions::default())?;
    lua.globals().set("obj", to_lua(&lua, object)?)?;
    let verdict: mlua::Table = lua.load(argocd_cm.text(&format!("/data/{}", key(object.id().kind)))).eval()?;
    Ok([verdict.get("status")?, verdict.get("message")?])
}

fn group(kind: Kind<'_>) -> &str {
    kind.api_version.split('/').next().unwrap_or_default()
}

fn key(kind: Kind) -> String {
    format!("resource.customizations.health.{}_{}", group(kind), kind.name)
}

/// The verdicts of `health` on a List of `objects`. Fails unless Lua gives the same, with the same messages.
fn agreed(objects: &[Object]) -> Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, json!({"kind": "List", "items": objects}).to_string())?;
    let judged: Vec<Object> = serde_json::from_str(&printed(health().args(["-o", "json", "-f"]).arg(file.path()))?)?;
    assert_eq!(judged.len(), objects.len());
    let argocd_cm = parse_yaml(&generated()?[0].1)?.remove(0);
    for (object, judged) in objects.iter().zip(&judged) {
        let in_lua = run_check(&argocd_cm, object).map_err(|error| anyhow::anyhow!("{error} on {}", object.0))?;
        assert_eq!(in_lua, [judged.text("/health"), judged.text("/message")], "{}", object.0);
    }
    Ok(judged.iter().map(|it| it.text("/health").into()).collect())
}

#[test]
fn each_known_situation_gets_its_verdict() -> Result<()> {
    let mut cases = CASES.trim().lines().map(case).collect::<Result<Vec<_>>>()?;
    let mut leaving = cases[0].1.clone();
    leaving["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    cases.push(("Progressing".into(), leaving));
    let mut never_zero = cases[2].1.clone();
    never_zero["spec"] = json!({"predictor": {"minReplicas": 1}});
    cases.push(("Progressing".into(), never_zero));
    assert_verdicts(&cases)
}

#[test]
#[ignore = "needs ../shared/data"]
fn argo_cds_own_cases_get_their_verdicts() -> Result<()> {
    let mut cases = Vec::new();
    for file in fs::read_dir(shared_data("model-health")?)? {
        let path = file?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().replace("stopped", "suspended");
        if let Some(verdict) = name.strip_suffix(".yaml").and_then(|stem| stem.split('_').next()) {
            cases.push((verdict.into(), parse_yaml(&fs::read_to_string(&path)?)?.remove(0)));
        }
    }
    assert_verdicts(&cases)
}

fn assert_verdicts(cases: &[(String, Object)]) -> Result<()> {
    assert!(!cases.is_empty());
    let objects: Vec<_> = cases.iter().map(|(_, object)| object.clone()).collect();
    for ((wanted, object), found) in cases.iter().zip(agreed(&objects)?) {
        assert!(found.eq_ignore_ascii_case(wanted), "{found}, not {wanted}: {}", object.0);
    }
    Ok(())
}

/// Now and then, something of the wrong type.
fn mostly(right: impl Strategy<Value = Value> + 'static) -> BoxedStrategy<Value> {
    let wrong = vec![Value::Null, json!(true), json!(false), json!(3), json!(""), json!("é\n"), json!([[]]), json!({})];
    prop_oneof![12 => right, 1 => select(wrong)].boxed()
}

fn one_of(words: &'static [&'static str]) -> BoxedStrategy<Value> {
    mostly(select(words).prop_map(Value::from))
}

fn fields<const N: usize>(fields: [(&'static str, BoxedStrategy<Value>); N]) -> BoxedStrategy<Value> {
    mostly(Vec::from(fields.map(|(key, value)| (Just(key), value))).prop_map(Value::from_iter))
}

#[test]
fn both_agree_on_any_status() -> Result<()> {
    let why = || {
        [("reason", one_of(&["", "Failed", "Late", "ProgressDeadlineExceeded"])), ("message", one_of(&["", "a: b"]))]
    };
    let [reason, message] = why();
    let condition = fields([
        ("type", one_of(&["Ready", "Ready", "PredictorReady", "Stopped", "Stalled", "Reconciling"])),
        ("status", one_of(&["True", "True", "True", "False", "Unknown"])),
        reason,
        message,
    ]);
    let state = || one_of(&["Pending", "Pending", "Pending", "Loaded", "FailedToLoad"]);
    let revision = || one_of(&["a", "a", "a", "b"]);
    let model = fields([
        (
            "transitionStatus",
            one_of(&["UpToDate", "InProgress", "InProgress", "InProgress", "BlockedByFailedLoad", "InvalidSpec"]),
        ),
        ("states", fields([("activeModelState", state()), ("targetModelState", state())])),
        ("lastFailureInfo", fields(why())),
    ]);
    let predictor = fields([("latestCreatedRevision", revision()), ("latestReadyRevision", revision())]);
    let status = fields([
        ("conditions", mostly(prop::collection::vec(condition, 0..4).prop_map(Value::from))),
        ("modelStatus", model),
        ("components", fields([("predictor", predictor)])),
        ("deploymentMode", one_of(&["Serverless", "Knative", "RawDeployment"])),
        ("observedGeneration", mostly(select(&[2, 2, 2, 1][..]).prop_map(Value::from))),
        ("phase", one_of(&["Ready", "Error", "Not Ready"])),
    ]);

    assert_agreement(&[MODEL, MODEL, MODEL, THE_DSC, THE_DSCI], 1000, (Just(json!({})), status))
}

#[test]
fn both_agree_on_any_status_of_an_llm() -> Result<()> {
    const TYPES: &[&str] = &[
        "Ready",
        "Ready",
        "Ready",
        "Ready",
        "WorkloadsReady",
        "RouterReady",
        "PresetsCombined",
        "MainWorkloadReady",
        "GroupReady",
        "GroupDegraded",
        "OciImageVolumeCompatible",
    ];
    let condition = fields([
        ("type", one_of(TYPES)),
        ("status", one_of(&["True", "True", "False", "False", "Unknown"])),
        ("reason", one_of(&["", "Stopped", "ConfigNotFound", "WaitingForGateway"])),
        ("message", one_of(&["", "a: b"])),
    ]);
    let status = fields([
        ("conditions", mostly(prop::collection::vec(condition, 0..6).prop_map(Value::from))),
        ("observedGeneration", mostly(select(&[2, 2, 2, 2, 1][..]).prop_map(Value::from))),
    ]);
    let annotations = fields([("serving.kserve.io/stop", one_of(&["true", "tRuE", "false", "yes"]))]);
    assert_agreement(&[LLM, OLDER_LLM], 400, (annotations, status))
}

/// On so many objects, each with random annotations and a random status.
fn assert_agreement(ids: &[Id], count: usize, parts: impl Strategy<Value = (Value, Value)>) -> Result<()> {
    let mut runner = TestRunner::new_with_rng(Default::default(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let random = |id: &Id| {
        let (annotations, status) = parts.new_tree(&mut runner).expect("the strategies reject nothing").current();
        id.with(json!({"metadata": {"generation": 2, "annotations": annotations}, "status": status}))
    };
    let verdicts = agreed(&Vec::from_iter(ids.iter().cycle().take(count).map(random)))?;
    for verdict in ["Healthy", "Progressing", "Degraded", "Suspended"] {
        assert!(verdicts.iter().any(|it| it == verdict), "no case is {verdict}");
    }
    Ok(())
}

/// The files that hold the scripts ready to paste, by name.
fn generated() -> Result<[(&'static str, String); 2]> {
    let header = "# Generated from the .lua files beside it by `UPDATE=1 hack/test`. Do not edit.\n";
    let mut config_map = format!("{header}apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n");
    let mut resource = format!(
        "{header}apiVersion: argoproj.io/v1beta1\nkind: ArgoCD\nmetadata:\n  name: argocd\nspec:\n  resourceHealthChecks:\n"
    );
    for (kind, file) in SCRIPTS {
        let script = fs::read_to_string(config(file))?;
        let block = |indent: usize| -> String {
            script.lines().map(|line| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n").collect()
        };
        config_map += &format!("  {}: |\n{}", key(kind), block(4));
        resource += &format!("    - group: {}\n      kind: {}\n      check: |\n{}", group(kind), kind.name, block(8));
    }
    Ok([("argocd-cm.yaml", config_map), ("argocd.yaml", resource)])
}

#[test]
fn config_argocd_is_current() -> Result<()> {
    for (file, text) in generated()? {
        if std::env::var_os("UPDATE").is_some() {
            fs::write(config(file), &text)?;
        }
        let is_current = fs::read_to_string(config(file))? == text;
        assert!(is_current, "config/argocd/{file} is out of date: run `UPDATE=1 hack/test` and commit the result");
    }
    let resource = parse_yaml(&fs::read_to_string(config("argocd.yaml"))?)?.remove(0);
    for (index, (_, file)) in SCRIPTS.iter().enumerate() {
        assert_eq!(
            resource.text(&format!("/spec/resourceHealthChecks/{index}/check")),
            fs::read_to_string(config(file))?
        );
    }
    Ok(())
}
