use dsc_operator_api::{ManagementState::Managed, dsci::DsciSpec, services::MeshProvider::Sail};

use super::{Context, Controller};
use crate::{
    apply::Resource,
    kinds::{NAMESPACE, SERVICE_MESH},
    object::Object,
    observe::{
        self, Query, View,
        mesh::{recorded, sail},
        platform,
    },
    plan::{Finding, Plan, mesh},
};

pub struct ServiceMesh;

impl Controller for ServiceMesh {
    fn resource(&self) -> Resource {
        Resource::child(SERVICE_MESH, "servicemesh")
    }

    fn plan(&self, view: &View, _: &Context, object: &Object) -> Result<Plan, Finding> {
        let service_mesh = platform::named_mesh(platform::spec_of(object)?);
        let platform = DsciSpec { service_mesh, ..platform::initialization(view)? };
        let spec = &platform.service_mesh;
        let found = observe::mesh::observe(view, spec, recorded(object));
        let facts = mesh::Facts {
            authorino: observe::mesh::authorino(view, &platform, &found),
            sail: (found.is(Sail) && spec.management_state == Managed).then(|| sail::companions(view, &found)),
            mesh: found,
        };
        Ok(mesh::plan(object, &platform, &facts))
    }

    fn farewell(&self, view: &View, _: &Context, object: &Object) -> Plan {
        let spec = platform::named_mesh(platform::spec_of(object).unwrap_or_default());
        let found = observe::mesh::observe(view, &spec, recorded(object));
        match (found.control_plane, view.list(&Query::platform(&NAMESPACE))) {
            (Ok(control_plane), Ok(namespaces)) => mesh::farewell(object, control_plane.as_ref(), namespaces),
            (Err(failure), _) | (_, Err(failure)) => Plan::halted(failure.into()),
        }
    }
}
