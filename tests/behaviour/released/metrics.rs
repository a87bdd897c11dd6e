//! The part of a page of metrics that dashboards and alerts rely on.

use crate::support::*;

/// Whether a story leads to these depends on timing.
const BY_CHANCE: [&str; 4] = [r#"result="error""#, r#"class="not_yet""#, r#"verb="get""#, r#"verb="watch""#];

/// Each metric's type, the names of its labels, and the values that each label takes. For a gauge, each reading too.
pub fn promises_in(page: &str) -> Value {
    let mut promises = json!({});
    for line in page.lines() {
        if let Some((name, kind)) = line.strip_prefix("# TYPE ").and_then(|it| it.split_once(' ')) {
            promises[name]["type"] = kind.into();
        }
        let Some((series, reading)) = line.rsplit_once(' ').filter(|_| !line.starts_with('#')) else { continue };
        let (name, labels) = series.trim_end_matches('}').split_once('{').unwrap_or((series, ""));
        let (metric, labels) = (&mut promises[name], labels.split_terminator(','));
        // As one text, since a further label would break the queries that match series.
        metric["labels"] = labels.clone().filter_map(|it| it.split('=').next()).collect::<Vec<_>>().join(",").into();
        labels.filter(|it| !BY_CHANCE.contains(it)).for_each(|label| metric[label] = "seen".into());
        if metric["type"] == "gauge" {
            metric[series] = reading.into();
        }
    }
    promises
}
