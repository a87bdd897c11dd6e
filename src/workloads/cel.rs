//! CEL for a webhook's match conditions. As in `Workload::annotation`, each pair is the new and the stored value.

pub const SPEC_CHANGES: &str = "(oldObject == null || object.?spec != oldObject.?spec)";

pub fn annotation(key: &str) -> [String; 2] {
    entry("annotations", key)
}

pub fn label(key: &str) -> [String; 2] {
    entry("labels", key)
}

fn entry(map: &str, key: &str) -> [String; 2] {
    let of = |object| format!("{object}.metadata.?{map}[?'{key}'].orValue('')");
    [of("object"), format!("(oldObject == null ? '' : {})", of("oldObject"))]
}
