//! What the cluster offers for routing requests to models.

use dsc_operator_api::components::KserveSpec;

use super::{Detail, Fact, Query, View};
use crate::{
    kinds::{GATEWAY, HTTP_ROUTE, INGRESS_CLASS},
    object::{Id, Object},
};

pub struct Facts {
    pub serves_http_routes: bool,
    /// Empty, and unwatched, unless the spec says something about routing.
    pub ingress_classes: Fact<Vec<Id>>,
    /// Likewise.
    pub gateways: Fact<Vec<Id>>,
}

pub fn observe(view: &View, spec: &KserveSpec) -> Fact<Facts> {
    let [ingress_classes, gateways] = [INGRESS_CLASS, GATEWAY].map(|kind| match spec.sets_routing() {
        true => Ok(view.list(&Query::all(&kind).keeping(Detail::Fields(&[])))?.iter().map(Object::id).collect()),
        false => Ok(Vec::new()),
    });
    Ok(Facts { serves_http_routes: view.serves(&HTTP_ROUTE)?, ingress_classes, gateways })
}
