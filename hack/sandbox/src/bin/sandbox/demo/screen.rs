//! What the demo prints, kept so that it can be saved as a picture of a terminal.

use std::{cell::RefCell, iter};

use crate::svg::{document, text};

const COLUMNS: usize = 124;
/// A wrapped line goes on under the story's third column.
const INDENT: usize = 20;
const COLUMN_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 18;
const MARGIN: usize = 16;

#[derive(Default)]
pub struct Screen(RefCell<String>);

impl Screen {
    pub fn print(&self, lines: &str) {
        println!("{lines}");
        self.0.borrow_mut().extend([lines, "\n"]);
    }

    pub fn picture(&self) -> String {
        let printed = self.0.borrow();
        let rows: Vec<_> = iter::once("$ hack/demo")
            .chain(printed.lines())
            .flat_map(|line| wrap(line).into_iter().map(|row| (row, colour(line))))
            .collect();
        let mut shapes = vec![r##"<rect width="100%" height="100%" rx="8" fill="#161b22"/>"##.into()];
        for (y, (row, colour)) in (MARGIN + 13..).step_by(LINE_HEIGHT).zip(&rows) {
            shapes.push(text(MARGIN, y, &format!(r#"fill="{colour}""#), row));
        }
        let (width, height) = (COLUMNS * COLUMN_WIDTH + 2 * MARGIN, rows.len() * LINE_HEIGHT + 2 * MARGIN);
        let style = r#"font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13""#;
        document("The output of hack/demo", width, height, style, &shapes)
    }
}

fn colour(line: &str) -> &'static str {
    match line.split_whitespace().nth(2) {
        _ if line.starts_with("Ready ") || line.contains(" is Ready: ") => "#56d364",
        Some("status") => "#e3b341",
        Some("stand-in") => "#8b949e",
        _ => "#e6edf3",
    }
}

/// At a space if there is one.
fn wrap(line: &str) -> Vec<String> {
    let (mut rows, mut rest): (_, Vec<_>) = (Vec::new(), line.chars().collect());
    while rest.len() > COLUMNS {
        let space = (INDENT + 1..=COLUMNS).rfind(|column| rest[*column] == ' ');
        rows.push(rest.drain(..space.unwrap_or(COLUMNS)).collect());
        rest.splice(..usize::from(space.is_some()), [' '; INDENT]);
    }
    rows.push(rest.into_iter().collect());
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_wrapped_and_loses_nothing() {
        for line in ["words ".repeat(70), "é".repeat(400), String::new()] {
            let rows = wrap(&line);
            assert!(rows.iter().all(|row| row.chars().count() <= COLUMNS), "{rows:#?}");
            assert_eq!(rows.concat().replace(' ', ""), line.replace(' ', ""));
        }
    }
}
