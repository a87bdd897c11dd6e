//! A release's images. Its manifests say `latest`, whatever release they are of.

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::Version;

use crate::{
    components::kserve::config::{Config, Field},
    platform::{Manifests, images, images::Reference},
};

pub const KSERVE_IMAGES: &str = "docker.io/kserve/";

pub fn apply(objects: &mut [Desired], version: &Version, manifests: &Manifests) {
    for Desired { object, .. } in objects {
        images::replace(object, |image| pinned(image, version, manifests));
    }
}

/// An explainer's image has no tag in the configuration, as KServe appends `defaultImageVersion` to it.
pub fn apply_to_explainers(config: &mut Config, version: &Version) -> Result<(), Condition> {
    config.explainers.edit(|explainers| {
        for explainer in explainers.values_mut() {
            if let Field::Set(explainer) = explainer
                && explainer.image.as_str().is_some_and(|image| image.starts_with(KSERVE_IMAGES))
            {
                explainer.default_image_version.set(version.to_string());
            }
        }
    })
}

fn pinned(image: Reference, version: &Version, manifests: &Manifests) -> Option<Reference> {
    let variant = image.tag.as_deref().and_then(|tag| tag.strip_prefix("latest")).map(str::to_owned);
    let Some(name) = image.repository.strip_prefix(KSERVE_IMAGES) else {
        let tag = format!("{}{}", manifests.tags.get(&image.repository)?, variant?);
        return Some(image.with_tag(tag));
    };
    let related = manifests.related_images.get(&format!("kserve-{}", name.trim_start_matches("kserve-")));
    related.and_then(|text| Reference::parse(text)).or(Some(match variant {
        Some(variant) => image.with_tag(format!("{version}{variant}")),
        None => image,
    }))
}
