//! For values that only an earlier release would store.

use dsc_operator_engine::json::JsonExt;

use super::*;

/// The CRDs of the DSC and the DSCI, without their rules for text and their limits on lists.
pub fn install_lax_crds(sandbox: &Sandbox) -> Result<()> {
    fn relax(schema: &mut Value) {
        if schema["type"] == "string" {
            ["pattern", "maxLength", "x-kubernetes-validations"]
                .iter()
                .for_each(|rule| drop(schema.unset(&format!("/{rule}"))));
        }
        ["maxItems", "maxProperties"].iter().for_each(|limit| drop(schema.unset(&format!("/{limit}"))));
        match schema {
            Value::Object(fields) => fields.values_mut().for_each(relax),
            Value::Array(items) => items.iter_mut().for_each(relax),
            _ => {}
        }
    }
    let mut crds = [dsc_operator_api::dsc::DEFINITION, dsc_operator_api::dsci::DEFINITION].map(|it| json!(it.crd()));
    crds.iter_mut().for_each(relax);
    sandbox.install_crds(&crds.map(Object))
}
