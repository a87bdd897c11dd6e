//! Keeps the text of users and clusters from driving a terminal, and standard error from ending the process.

use std::io::{self, Write};

/// Control characters, and those that reorder or break a line.
fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// On one line, with a space for each control character.
pub fn printable(text: &str) -> String {
    text.replace(is_control, " ")
}

/// With each control character but the line feed written as JSON does it, so JSON keeps its meaning.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter != '\n' && is_control(letter) {
            true => escaped += &format!("\\u{:04x}", u32::from(letter)),
            false => escaped.push(letter),
        }
    }
    escaped
}

/// Writes to standard error as it is. If that fails, there is nowhere left to say so.
pub fn report(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

/// The same for one line of any text.
pub fn report_line(text: &str) {
    report(&(printable(text) + "\n"));
}
