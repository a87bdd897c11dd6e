//! Printing, for people and for programs.

use std::{
    env,
    io::{self, Write},
};

use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum, builder::styling::AnsiColor};
use serde::Serialize;
use terminal_size::{Width, terminal_size_of};
use textwrap::WordSplitter;

use crate::terminal::escaped;

/// The `-o` flag.
#[derive(Args)]
pub struct Output {
    /// How to print the result
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
}

impl Output {
    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    /// Prints `result` as JSON, or else `text`.
    pub fn print(&self, result: &impl Serialize, text: impl FnOnce(Palette) -> String) -> io::Result<()> {
        match self.format {
            Format::Json => print(&(escaped(&serde_json::to_string_pretty(result)?) + "\n")),
            Format::Text => print(&text(Palette::for_stdout())),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Palette {
    Plain,
    Coloured,
}

impl Palette {
    /// Colour only on a terminal, and not against `NO_COLOR`.
    pub fn for_stdout() -> Self {
        if AutoStream::choice(&io::stdout()) == ColorChoice::Never { Self::Plain } else { Self::Coloured }
    }

    pub fn paint(self, colour: AnsiColor, text: &str) -> String {
        match self {
            Self::Plain => text.into(),
            Self::Coloured => format!("{0}{text}{0:#}", colour.on_default()),
        }
    }
}

/// The width to wrap at. Output for a program is not wrapped, so that `grep` finds a message whole.
pub fn columns() -> usize {
    let of_terminal = terminal_size_of(io::stdout()).map(|(Width(columns), _)| columns.into());
    of_terminal.or_else(|| env::var("COLUMNS").ok()?.parse().ok()).filter(|columns| *columns > 0).unwrap_or(usize::MAX)
}

/// The lines after the first are indented by two.
pub fn wrapped(line: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns).subsequent_indent("  ").word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(String::from).collect()
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
