//! The overview as lines of text.

use clap::builder::styling::{AnsiColor, Style};
use jiff::{SignedDuration, Timestamp};

use super::{Node, Note, Overview, State};

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];

#[derive(Clone, Copy)]
pub struct Look {
    pub coloured: bool,
    /// The number of the frame, in an animation.
    pub frame: Option<usize>,
}

impl Look {
    pub const PLAIN: Self = Self { coloured: false, frame: None };

    pub fn paint(self, colour: AnsiColor, text: &str) -> String {
        let style = if self.coloured { colour.on_default() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }
}

/// Text from a cluster, made harmless for a terminal and kept to one line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn duration(span: SignedDuration) -> String {
    match span.as_secs().max(0) {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h {}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
    }
}

pub fn tree(overview: &Overview, now: Timestamp, look: Look) -> String {
    let mut text: String =
        overview.resources.iter().flat_map(|node| lines(node, now, look)).map(|line| line + "\n").collect();
    if let Some(next) = &overview.next {
        text += &format!("{}Next: {next}\n", if text.is_empty() { "" } else { "\n" });
    }
    text
}

fn lines(node: &Node, now: Timestamp, look: Look) -> Vec<String> {
    let age = |since: Option<Timestamp>, before| {
        since.map(|it| format!("{before}{}", duration(now.duration_since(it)))).unwrap_or_default()
    };
    let (colour, sign, word) = match node.state {
        State::Ready => (AnsiColor::Green, "✓", "ready"),
        State::Waiting => {
            (AnsiColor::Yellow, look.frame.map_or("…", |frame| SPINNER[frame % SPINNER.len()]), "waiting")
        }
        State::Stalled => (AnsiColor::Red, "✗", "stalled"),
    };
    let state = match node.state {
        State::Ready => format!("{word}: {}", printable(&node.message)),
        _ => format!("{word}{}", age(node.since, " for ")),
    };
    let awaited = |it: &Note| vec![format!("{}{}: {}", it.condition, age(it.since, ", "), printable(&it.message))];
    let warning = |it: &Note| vec![format!("{}: {}", look.paint(AnsiColor::Yellow, "warning"), printable(&it.message))];
    let skipped = (!node.skipped.is_empty())
        .then(|| vec![format!("skipped, as their kinds are missing: {}", printable(&node.skipped.join(", ")))]);
    let children = node.children.iter().map(|child| lines(child, now, look));
    let branches: Vec<_> = node
        .awaited
        .iter()
        .map(awaited)
        .chain(node.warnings.iter().map(warning))
        .chain(skipped)
        .chain(children)
        .collect();

    let mut all =
        vec![format!("{} {} {}  {}", look.paint(colour, sign), node.kind, node.name, look.paint(colour, &state))];
    for (index, branch) in branches.iter().enumerate() {
        let (first, rest) = if index + 1 == branches.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        all.extend(
            branch.iter().enumerate().map(|(number, line)| format!("{}{line}", if number == 0 { first } else { rest })),
        );
    }
    all
}
