//! `health` and the Argo CD checks give the right verdicts, and the same ones.

use std::{fs, path::Path, process::Command};

use mlua::{IntoLua, Lua, LuaOptions, StdLib};
use proptest::{
    prelude::*,
    sample::select,
    strategy::ValueTree,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};
use sandbox::crds::{Crd, Scope};

use crate::support::*;

const LLM: Id = Kind::new("serving.kserve.io/v1alpha2", "LLMInferenceService").at("default", "llama");
const OLDER_LLM: Id = Kind::new("serving.kserve.io/v1alpha1", "LLMInferenceService").at("default", "llama");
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

fn health() -> Command {
    let mut command = Command::new(BINARY);
    command.arg("health").env("KUBECONFIG", "/dev/null");
    command
}

fn printed(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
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

#[test]
fn the_table_has_a_line_for_each_and_a_bad_file_is_named() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let failure = json!({"transitionStatus": "InvalidSpec", "lastFailureInfo": {"message": "one\ntwo\u{1b}[2J"}});
    let objects = [THE_DSC.empty(), KSERVE_CONFIG.empty(), MODEL.with(json!({"status": {"modelStatus": failure}}))];
    fs::write(&file, objects.map(|it| format!("---\r\n{}\r\n", it.0)).concat())?;
    let table = printed(health().arg("-f").arg(file.path()))?;
    let wanted = [
        "KIND                 NAMESPACE   NAME          HEALTH        MESSAGE",
        "DataScienceCluster   -           default-dsc   Progressing   the operator has not reported yet",
        "InferenceService     default     iris          Degraded      InvalidSpec: one two [2J",
    ];
    assert_eq!(Vec::from_iter(table.lines()), wanted);

    fs::write(&file, "a: [")?;
    assert_fails_with_one_line(health().arg("-f").arg(file.path()), "invalid YAML")?;
    assert_fails_with_one_line(health().args(["-f", "absent.yaml"]), "absent.yaml: cannot be read")?;
    assert_fails_with_one_line(&mut health(), "kubeconfig")
}

#[test]
fn the_cluster_is_read_page_by_page_or_the_cause_is_named() -> Result<()> {
    let sandbox = Sandbox::start()?;
    let with = |kubeconfig: &Path| {
        let mut command = health();
        command.args(["-o", "json", "--kubeconfig"]).arg(kubeconfig);
        command
    };
    let judged = |command: &mut Command| -> Result<Vec<Object>> { Ok(serde_json::from_str(&printed(command)?)?) };
    assert_fails_with_one_line(&mut with(sandbox.kubeconfig()), "no CRD")?;

    sandbox.install_crds(&[model_crd("test")])?;
    for number in 0..501 {
        sandbox.create(&INFERENCE_SERVICE.at(OPERATOR_NAMESPACE, &format!("model-{number}")).empty())?;
    }
    let ready = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    sandbox.set_status(&sandbox.create(&model())?, ready)?;
    assert_eq!(judged(&mut with(sandbox.kubeconfig()))?.len(), 502);

    let verdict = || -> Result<String> {
        let model = judged(with(sandbox.kubeconfig()).args(["-n", MODEL.namespace]))?.remove(0);
        Ok(format!("{}: {}", model.text("/health"), model.text("/message")))
    };
    assert!(verdict()?.starts_with("Degraded: KServe's controller has gone"));
    run_controller(&sandbox, "inferenceservice.serving.kserve.io", DEPLOYMENT.at("default", CONTROLLER.name))?;
    assert!(verdict()?.starts_with("Progressing: it has no ready pod"));
    sandbox.merge(MODEL, json!({"spec": {"predictor": {"minReplicas": 0}}}))?;
    a_model_is_healthy_only_with_its_controllers_and_its_gateway(&sandbox, &verdict)?;
    let mut pod = POD.at(MODEL.namespace, "iris").with_spec(json!({"containers": [{"name": "manager", "image": "a"}]}));
    pod["metadata"]["labels"] = json!({"serving.kserve.io/inferenceservice": MODEL.name});
    sandbox.apply(&SERVICE_ACCOUNT.at(MODEL.namespace, "default").empty())?;
    let pod = sandbox.set_status(&sandbox.create(&pod)?, unpulled("absent:1"))?;
    assert_eq!(verdict()?, "Progressing: the image absent:1 cannot be pulled");
    sandbox.set_status(&pod, json!({"conditions": [{"type": "Ready", "status": "True"}]}))?;

    drop(sandbox.operator(BINARY).install_crds()?);
    sandbox.apply_all(&raw_platform())?;
    let all = judged(&mut with(sandbox.kubeconfig()))?;
    let first = Vec::from_iter(all[..3].iter().map(|it| [it.text("/name"), it.text("/health")]));
    assert_eq!(first, [[THE_DSCI.name, "Progressing"], [THE_DSC.name, "Progressing"], [MODEL.name, "Healthy"]]);
    assert_eq!(judged(with(sandbox.kubeconfig()).args(["-n", MODEL.namespace]))?, [all[2].clone()]);

    sandbox.create(&SERVICE_ACCOUNT.at("default", "nobody").empty())?;
    let nobody = sandbox.kubeconfig_for("nobody", &sandbox.token_for("default", "nobody")?)?;
    assert_fails_with_one_line(&mut with(&nobody), "forbidden")?;
    llms_are_listed_in_a_served_version_and_hide_nothing_else(&sandbox, &nobody)?;
    sandbox.stop_api_server();
    assert_fails_with_one_line(&mut with(sandbox.kubeconfig()), "cannot use the cluster at")
}

/// A Deployment that is ready, and a webhook configuration that points to its namespace.
fn run_controller(sandbox: &Sandbox, webhooks: &str, deployment: Id) -> Result<()> {
    let client = json!({"service": {"namespace": deployment.namespace, "name": "webhook"}});
    let hook =
        json!({"name": webhooks, "clientConfig": client, "sideEffects": "None", "admissionReviewVersions": ["v1"]});
    sandbox.apply(&VALIDATING_WEBHOOKS.named(webhooks).with(json!({"webhooks": [hook]})))?;
    let labels = json!({"app": deployment.name});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "a"}]}});
    sandbox.apply(&deployment.with_spec(json!({"selector": {"matchLabels": labels}, "template": pod})))?;
    sandbox.until_it(deployment, "to run", |it| *it.at("/status/availableReplicas") == 1).map(drop)
}

fn a_model_is_healthy_only_with_its_controllers_and_its_gateway(
    sandbox: &Sandbox,
    verdict: &impl Fn() -> Result<String>,
) -> Result<()> {
    let assert_verdict =
        |start: &str| verdict().map(|printed| assert!(printed.starts_with(start), "{start}: {printed}"));
    assert_verdict("Healthy")?;
    let ingress = Kind::new("networking.k8s.io/v1", "Ingress").at(MODEL.namespace, MODEL.name);
    let spec = json!({"ingressClassName": "edge", "rules": [{"host": "iris.example.org"}]});
    sandbox.apply(
        &ingress.with(json!({"metadata": {"ownerReferences": [sandbox.get(MODEL)?.as_owner()]}, "spec": spec})),
    )?;
    assert_verdict("Degraded: its IngressClass edge has gone")?;
    sandbox.delete(ingress)?;

    sandbox.merge(MODEL, json!({"metadata": {"annotations": {"serving.kserve.io/deploymentMode": "Serverless"}}}))?;
    assert_verdict("Degraded: Knative's controller has gone")?;
    run_controller(sandbox, "validation.webhook.serving.knative.dev", DEPLOYMENT.at("default", "controller"))?;
    assert_verdict("Healthy")?;

    let mut routes = Crd("networking.internal.knative.dev", "Ingress", &["v1alpha1"], Scope::Namespaced).object();
    routes["metadata"]["name"] = "ingresses.networking.internal.knative.dev".into();
    routes["spec"]["names"]["plural"] = "ingresses".into();
    sandbox.install_crds(&[routes])?;
    let route = Kind::new("networking.internal.knative.dev/v1alpha1", "Ingress").at(MODEL.namespace, "iris-predictor");
    let route = sandbox
        .apply(&route.with(json!({"metadata": {"labels": {"serving.kserve.io/inferenceservice": MODEL.name}}})))?;
    let balancer = json!({"ingress": [{"domainInternal": "kourier.default.svc.cluster.local"}]});
    sandbox.set_status(&route, json!({"privateLoadBalancer": balancer}))?;
    assert_verdict("Degraded: its gateway, the Service default/kourier, has gone")?;
    sandbox.apply(&SERVICE.at("default", "kourier").with_spec(json!({"ports": [{"port": 80}]})))?;
    assert_verdict("Healthy")
}

fn llms_are_listed_in_a_served_version_and_hide_nothing_else(sandbox: &Sandbox, nobody: &Path) -> Result<()> {
    let until_it_gives = |kubeconfig: &Path, status: i32, kinds: &[Id], complaint: &str| {
        sandbox.until(&format!("health to give {status} and {complaint:?}"), || {
            let output = health().args(["-o", "json", "-n", LLM.namespace, "--kubeconfig"]).arg(kubeconfig).output()?;
            let judged: Vec<Object> = serde_json::from_slice(&output.stdout)?;
            Ok(output.status.code() == Some(status)
                && judged.iter().map(|it| it.text("/kind")).eq(kinds.iter().map(|id| id.kind.name))
                && String::from_utf8(output.stderr)?.contains(complaint))
        })
    };
    let crd = |versions| Crd("serving.kserve.io", LLM.kind.name, versions, Scope::Namespaced).object();
    sandbox.install_crds(&[crd(&["v1alpha1"])])?;
    sandbox.create(&OLDER_LLM.empty())?;
    until_it_gives(sandbox.kubeconfig(), 0, &[MODEL, LLM], "")?;

    let rbac = |kind| Kind::new("rbac.authorization.k8s.io/v1", kind).at(LLM.namespace, "models");
    let rule = json!({"apiGroups": ["serving.kserve.io"], "resources": ["inferenceservices"], "verbs": ["list"]});
    sandbox.create(&rbac("Role").with(json!({"rules": [rule]})))?;
    sandbox.create(&rbac("RoleBinding").with(json!({
        "roleRef": {"kind": "Role", "name": "models"},
        "subjects": [{"kind": "ServiceAccount", "name": "nobody"}],
    })))?;
    until_it_gives(nobody, 0, &[MODEL], "warning: cannot list llminferenceservices")?;

    let mut both = crd(&["v1alpha1", "v1alpha2"]);
    let client = json!({"service": {"namespace": LLM.namespace, "name": "absent"}});
    both["spec"]["conversion"] =
        json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}});
    sandbox.apply(&both)?;
    until_it_gives(sandbox.kubeconfig(), 1, &[MODEL], "cannot list llminferenceservices")
}

#[test]
fn an_unsupported_uri_is_named_and_an_abandoned_revision_is_not() -> Result<()> {
    let sandbox = Sandbox::start()?;
    sandbox.install_crds(&[model_crd("KServe")])?;
    sandbox.create(&SERVICE_ACCOUNT.at(MODEL.namespace, "default").empty())?;
    let message = || {
        let judged =
            printed(health().args(["-A", "-n", "other", "-o", "json", "--kubeconfig"]).arg(sandbox.kubeconfig()))?;
        Ok::<_, anyhow::Error>(serde_json::from_str::<Vec<Object>>(&judged)?[0].text("/message").to_owned())
    };
    let mut file = model();
    file["spec"]["predictor"]["model"]["storageUri"] = "ftp://iris".into();
    std::fs::write(sandbox.dir().join("model.json"), file.to_string())?;
    let checked = Command::new(BINARY).args(["check", "-f"]).arg(sandbox.dir().join("model.json")).output()?;
    assert!(
        String::from_utf8([checked.stdout, checked.stderr].concat())?.contains("storageUri: KServe does not support")
    );

    let stored = sandbox.create(&file)?;
    let subject =
        json!({"kind": "InferenceService", "namespace": MODEL.namespace, "name": MODEL.name, "uid": stored.uid()});
    let event = json!({"involvedObject": subject, "reason": "InternalError", "message": "StorageUri [ftp://iris] is not supported"});
    sandbox.create(&Kind::new("v1", "Event").at(MODEL.namespace, "iris.1").with(event))?;
    assert_eq!(message()?, "KServe does not support its storageUri: ftp://iris");
    sandbox.merge(MODEL, json!({"spec": model()["spec"]}))?;
    assert!(!message()?.contains("ftp"));

    let labels = json!({"serving.kserve.io/inferenceservice": MODEL.name, "serving.knative.dev/revision": "second"});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "a"}]}});
    sandbox.set_status(&sandbox.create(&POD.at(MODEL.namespace, "second").with(pod))?, unpulled("mistyped"))?;
    for (latest, is_named) in [("second", true), ("third", false)] {
        let predictor = json!({"latestCreatedRevision": latest, "latestReadyRevision": "first"});
        sandbox.set_status(&sandbox.get(MODEL)?, json!({"components": {"predictor": predictor}}))?;
        assert_eq!(message()?.contains("mistyped"), is_named);
    }
    Ok(())
}
