use super::{Context, Controller};
use crate::{
    apply::Resource,
    kinds::{AUTH, DSCI, MONITORING, SERVICE_MESH},
    object::Object,
    observe::{View, platform},
    plan::{Finding, Plan, auth, dsci, monitoring},
};

pub struct Dsci;

impl Controller for Dsci {
    fn resource(&self) -> Resource {
        let (manager, finalizer) = ("dscinitialization.opendatahub.io", "dscinitialization.opendatahub.io/finalizer");
        Resource { kind: DSCI, key: "dscinitialization", manager, finalizer }
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let facts = dsci::Facts {
            labelled_namespaces: platform::labelled_namespaces(view)?,
            auth: view.own(&AUTH, "", auth::NAME),
            monitoring: view.own(&MONITORING, "", monitoring::NAME),
            mesh: view.own(&SERVICE_MESH, "", dsci::MESH_NAME),
            bundle: context.bundle.read(view, object),
        };
        dsci::plan(object, &platform::dsci_spec(object)?, &facts, &context.settings.release)
    }
}
