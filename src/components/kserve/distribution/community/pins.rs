//! A release's images. Its manifests say `latest`, whatever release they are of.

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::Version;
use serde_json::Value;

use crate::{
    components::kserve::config,
    platform::{Manifests, images, images::Reference},
};

pub const KSERVES: &str = "docker.io/kserve/";

pub fn apply(objects: &mut [Desired], version: &Version, manifests: &Manifests) -> Result<(), Condition> {
    for Desired { object, .. } in objects.iter_mut() {
        images::replace(object, |image| pinned(image, version, manifests));
    }
    // KServe puts an explainer's tag behind its image by itself.
    config::edit_in(objects, "explainers", |explainers| {
        let is_kserves = |explainer: &&mut Value| explainer.text("/image").starts_with(KSERVES);
        explainers.values_mut().filter(is_kserves).for_each(|it| it.set("/defaultImageVersion", version.to_string()));
    })
}

fn pinned(image: Reference, version: &Version, manifests: &Manifests) -> Option<Reference> {
    let variant = image.tag.as_deref().and_then(|tag| tag.strip_prefix("latest")).map(str::to_owned);
    let Some(name) = image.repository.strip_prefix(KSERVES) else {
        let tag = format!("{}{}", manifests.tags.get(&image.repository)?, variant?);
        return Some(image.with_tag(tag));
    };
    let related = manifests.related_images.get(&format!("kserve-{}", name.trim_start_matches("kserve-")));
    related.and_then(|text| Reference::parse(text)).or(Some(match variant {
        Some(variant) => image.with_tag(format!("{version}{variant}")),
        None => image,
    }))
}
