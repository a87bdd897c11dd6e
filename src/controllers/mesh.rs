use dsc_operator_api::dsci::DsciSpec;

use super::{Context, Controller};
use crate::{
    apply::Resource,
    kinds::SERVICE_MESH,
    object::Object,
    observe::{self, View, platform},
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
        let facts = mesh::Facts {
            mesh: observe::mesh::observe(view, &platform.service_mesh),
            authorino: observe::mesh::authorino(view, &platform),
        };
        Ok(mesh::plan(object, &platform, &facts))
    }

    fn farewell(&self, view: &View, _: &Context, object: &Object) -> Plan {
        let spec = platform::named_mesh(platform::spec_of(object).unwrap_or_default());
        mesh::farewell(object, observe::mesh::observe(view, &spec).control_plane.ok().flatten().as_ref())
    }
}
