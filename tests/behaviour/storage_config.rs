//! S3 connections beside a KServe that has no model controller.

use crate::{models::add_model, support::*};

const CONFIG: Id = SECRET.at(MODEL.namespace, "storage-config");
const CONNECTION: Id = SECRET.at(MODEL.namespace, "bucket");

#[test]
fn a_connection_is_copied_while_a_model_uses_it_and_the_users_entries_stay() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let keys = json!({"AWS_ACCESS_KEY_ID": "team", "AWS_SECRET_ACCESS_KEY": "first\n", "AWS_S3_BUCKET": "models", "AWS_DEFAULT_REGION": ""});
    let annotations = json!({"opendatahub.io/connection-type-ref": "s3"});
    cluster.create(&CONNECTION.with(json!({"metadata": {"annotations": annotations}, "stringData": keys})))?;
    add_model(&cluster, json!({}))?;
    let use_key =
        |key: Value| cluster.merge(MODEL, json!({"spec": {"predictor": {"model": {"storage": {"key": key}}}}}));
    let until_password = |password: &str| {
        let wanted = json!({"type": "s3", "access_key_id": "team", "secret_access_key": password, "bucket": "models"});
        cluster.until_it(CONFIG, password, |it| {
            it.secret("bucket").is_some_and(|entry| entry.parse::<Value>().is_ok_and(|it| it == wanted))
        })
    };

    use_key("bucket".into())?;
    until_password("first")?;
    use_key(Value::Null)?;
    cluster.until_gone(CONFIG)?;

    use_key("bucket".into())?;
    until_password("first")?;
    cluster.merge(CONFIG, json!({"stringData": {"own": "{}"}}))?;
    cluster.merge(CONNECTION, json!({"stringData": {"AWS_SECRET_ACCESS_KEY": "second"}}))?;
    until_password("second")?;
    cluster.assert_restart_writes_nothing(&mut operator)?;
    cluster.delete(CONNECTION)?;
    cluster.until_field(CONFIG, "/data", json!({"own": "e30="})).map(drop)
}
