use super::*;
use crate::{
    platform::snapshots::{assert_plan, planned},
    prerequisites::authorino::Installation,
};

/// The operators are installed, and nothing has been made yet.
fn facts(provider: MeshProvider) -> Facts {
    let installed = Readiness::Ready("installed".into());
    let starting = Readiness::Progressing("starting".into());
    let is_sail = provider == MeshProvider::Sail;
    let mesh = Mesh::new(Some(provider), &ServiceMeshSpec::default(), starting.clone());
    Facts {
        mesh: Mesh { operator: installed.clone(), revision: is_sail.then(|| "blue".into()), ..mesh },
        authorino: Installation {
            namespace: "auth".into(),
            is_installed: Ok(!is_sail),
            operator: installed,
            readiness: starting.clone(),
            deployment: Ok(None),
            member: Some(starting.clone()),
        },
        authorino_namespaces: Vec::new(),
        sail: is_sail.then_some(Ok(sail::Facts { is_openshift: true, needs_cni: true, cni: None, gateway: starting })),
    }
}

fn in_state(state: &str, facts: &Facts) -> Plan<ServiceMeshDetails> {
    planned(&ServiceMesh, json!({"managementState": state}), facts, "").unwrap()
}

#[test]
fn maistra_with_authorino() {
    assert_plan!(in_state("Managed", &facts(MeshProvider::Maistra)));
}

#[test]
fn sail_on_openshift() {
    assert_plan!(in_state("Managed", &facts(MeshProvider::Sail)));
}

#[test]
fn an_unmanaged_mesh_is_left_as_it_is() {
    assert_plan!(in_state("Unmanaged", &facts(MeshProvider::Maistra)));
}

#[test]
fn a_control_plane_that_cannot_be_read_lets_nothing_be_pruned() {
    let mut facts = facts(MeshProvider::Maistra);
    facts.mesh.control_plane = Err(Failure::transient("hidden"));
    assert_eq!(in_state("Managed", &facts).keep, [Selection::All]);
}
