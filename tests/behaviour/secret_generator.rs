//! Secrets and OAuthClients that annotations ask for.

use crate::support::*;

const CLIENTS: Kind = Kind::new("oauth.openshift.io/v1", "OAuthClient");
const ROUTE: Id = Kind::new("route.openshift.io/v1", "Route").at(APP, "front");
const SOURCE: Id = SECRET.at(APP, "login");
const SIBLING: Id = SECRET.at(APP, "login-generated");
const CLIENT: Id = CLIENTS.named("login");

fn asking(id: Id, complexity: &str) -> Object {
    let asked = [("name", "word"), ("type", "random"), ("complexity", complexity), ("oauth-client-route", ROUTE.name)];
    let annotations: Value =
        asked.into_iter().map(|(key, value)| (format!("secret-generator.opendatahub.io/{key}"), value)).collect();
    id.with(json!({"metadata": {"labels": {"app": "front"}, "annotations": annotations}}))
}

#[test]
fn a_value_is_made_once_and_its_client_follows_the_route() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    cluster.install_crds(&crds::of(&[crds::OPENSHIFT_EXTRAS])?)?;
    cluster.create_namespaces(&["team"])?;
    // An earlier release served tenants too.
    let (tenants, tenants_client) = (SECRET.at("team", "quiz"), CLIENTS.named("quiz"));
    let made_for = json!({"dsc-operator.opendatahub.io/source": "team/quiz"});
    cluster.apply_all(&[
        asking(tenants, "8"),
        ROUTE.kind.at("team", ROUTE.name).with_spec(json!({"host": "quiz.example.org"})),
        tenants_client.with(json!({"metadata": {"annotations": made_for}, "grantMethod": "auto"})),
        dsci(state("Removed")),
    ])?;
    let mut operator = cluster.operator().start()?;
    cluster.until_gone(tenants_client)?;
    cluster.until_there(NAMESPACE.named(APP))?;
    let until_told = |words: &str| {
        cluster.until(words, || Ok(cluster.list(EVENT)?.iter().any(|event| event.text("/note").contains(words))))
    };

    cluster.apply(&asking(SOURCE, "2000000000"))?;
    until_told("from 1 to 4096")?;
    let source = cluster.apply(&asking(SOURCE, "32"))?;
    let sibling = cluster.until_there(SIBLING)?;
    let word = sibling.secret("word").unwrap_or_default();
    assert_eq!((word.len(), sibling.text("/metadata/labels/app")), (32, "front"));
    assert_eq!(sibling.text("/metadata/ownerReferences/0/uid"), source.uid());

    // The Route may come at any time, and may move.
    operator.restart()?;
    for host in ["first.example.org", "second.example.org"] {
        cluster.apply(&ROUTE.with_spec(json!({"host": host})))?;
        assert_eq!(cluster.until_field(CLIENT, "/redirectURIs", json!([format!("https://{host}")]))?["secret"], word);
    }
    assert_eq!(cluster.get(SIBLING)?.version(), sibling.version());

    // Deleting the sibling is how a value is rotated.
    cluster.delete(SIBLING)?;
    let rotated = cluster.until_there(SIBLING)?.secret("word");
    assert_ne!(rotated, Some(word));
    cluster.until_field(CLIENT, "/secret", json!(rotated))?;

    let (console, namesake) = (CLIENTS.named("console"), SECRET.at(APP, "console"));
    let theirs = cluster.apply(&console.with(json!({"secret": "theirs"})))?;
    cluster.apply(&asking(namesake, "8"))?;
    until_told("someone else's")?;

    operator.kill();
    cluster.remove(&[namesake, SOURCE])?;
    operator.restart()?;
    cluster.until_gone(CLIENT)?;
    assert_eq!(cluster.get(console)?.version(), theirs.version());

    assert_eq!(cluster.existing(&[tenants_client, SECRET.at("team", "quiz-generated")])?, [""; 0]);

    // A namespace is served from the moment that the DSCI names it.
    cluster.merge(THE_DSCI, json!({"spec": {"monitoring": {"managementState": "Managed", "namespace": "team"}}}))?;
    cluster.until_there(tenants_client)?;

    // OpenShift's own OAuth server keeps groups as objects.
    cluster.until_there(Kind::new("user.openshift.io/v1", "Group").named("odh-admins")).map(drop)
}
