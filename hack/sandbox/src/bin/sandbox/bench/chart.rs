//! The comparisons as pairs of bars.

use anyhow::{Result, ensure};

use super::{
    results::Results,
    targets::{self, UPSTREAM},
};
use crate::svg::{document, text};

/// Mid-tones, which show on a light page and on a dark one.
const INK: &str = "#737d87";
const OURS: &str = "#2f81f7";
const OTHER: &str = "#9aa4ae";

const WIDTH: usize = 800;
const BARS_LEFT: usize = 310;
const LONGEST_BAR: f64 = 260.0;
const BAR_HEIGHT: usize = 14;
const PAIR_HEIGHT: usize = 46;
const TOP: usize = 62;

/// Those with upstream if there are any, and else the others.
pub fn draw(results: &Results) -> Result<String> {
    let comparisons = targets::comparisons(results);
    let mut pairs: Vec<_> = comparisons.iter().filter_map(|it| Some((it, it.against.as_ref()?))).collect();
    ensure!(!pairs.is_empty(), "these results hold no comparison to draw");
    let mut title = "dsc-operator, measured";
    if pairs.iter().any(|(_, (what, _))| what == UPSTREAM) {
        pairs.retain(|(_, (what, _))| what == UPSTREAM);
        title = "dsc-operator beside the Open Data Hub operator 2.35";
    }

    let mut shapes = vec![
        text(10, 22, r#"font-size="16" font-weight="bold""#, title),
        text(
            10,
            42,
            r#"font-size="12""#,
            &format!("Shorter is better; each pair has its own scale. {}.", results.setting),
        ),
    ];
    for (top, (comparison, (what, other))) in (TOP..).step_by(PAIR_HEIGHT).zip(&pairs) {
        shapes.push(text(10, top + BAR_HEIGHT + 6, "", &comparison.measure));
        let longest = comparison.ours.median.max(other.median).max(f64::MIN_POSITIVE);
        let bars = [(top, OURS, "ours", comparison.ours), (top + BAR_HEIGHT + 3, OTHER, what, *other)];
        for (y, colour, who, figure) in bars {
            let length = (figure.median / longest * LONGEST_BAR).max(1.0) as usize;
            shapes.push(format!(
                r#"<rect x="{BARS_LEFT}" y="{y}" width="{length}" height="{BAR_HEIGHT}" fill="{colour}"/>"#
            ));
            let label = format!("{who}: {}", comparison.unit.show(figure));
            shapes.push(text(BARS_LEFT + length + 8, y + BAR_HEIGHT - 2, "", &label));
        }
    }
    let style = format!(r#"font-family="system-ui, sans-serif" font-size="13" fill="{INK}""#);
    Ok(document(title, WIDTH, TOP + pairs.len() * PAIR_HEIGHT, &style, &shapes))
}
