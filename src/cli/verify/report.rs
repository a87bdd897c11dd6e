//! What `verify` has found. Its JSON output is these types, and its text is printed hop by hop.

use std::{process::ExitCode, time::Duration};

use clap::builder::styling::AnsiColor::{self, Green, Red, Yellow};
use serde::Serialize;

use super::{dns::Dns, obstacle::Obstacle};
use crate::{
    cli::output::{Output, Palette, columns, print, wrapped},
    terminal::printable,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hop {
    Webhook,
    Controller,
    Pod,
    Gateway,
    /// Only for an `https` URL.
    Certificate,
    /// Only where the model needs a token.
    Stranger,
    Host,
}

#[derive(Serialize)]
struct Outcome {
    name: Hop,
    ok: bool,
    seconds: f64,
    message: String,
    cure: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    output: &'a Output,
    /// Whether the model has answered.
    ok: bool,
    /// The hops in order, up to the first that failed.
    hops: Vec<Outcome>,
    dns: Option<Dns>,
}

impl<'a> Report<'a> {
    pub fn new(output: &'a Output) -> Self {
        Self { output, ok: false, hops: Vec::new(), dns: None }
    }

    pub fn add(&mut self, name: Hop, took: Duration, result: Result<String, Obstacle>) {
        let ok = result.is_ok();
        let seconds = took.as_millis() as f64 / 1000.0;
        let (message, cure) = result.map_or_else(|it| (it.message, Some(it.cure)), |message| (message, None));
        let title = format!("{:11} {seconds:6.2} s", format!("{name:?}").to_lowercase());
        self.show(if ok { (Green, "✓") } else { (Red, "✗") }, &format!("{title}  {message}"));
        if let Some(cure) = cure {
            self.show((Red, "→"), cure);
        }
        self.ok = ok && name == Hop::Host;
        self.hops.push(Outcome { name, ok, seconds, message, cure });
    }

    pub fn add_dns(&mut self, dns: Dns) {
        self.show(if dns.ok { (Green, "✓") } else { (Yellow, "!") }, &format!("DNS: {}", dns.message));
        self.dns = Some(dns);
    }

    pub fn has_passed(&self, hop: Hop) -> bool {
        self.hops.iter().any(|outcome| outcome.name == hop && outcome.ok)
    }

    pub fn finish(self) -> anyhow::Result<ExitCode> {
        self.output.print(&self, |_| if self.ok { "\nA model answers.\n" } else { "\nNo model answers.\n" }.into())?;
        Ok(if self.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Ignores a failure to print, which must not keep the model from being removed. `finish` reports such a failure
    /// later.
    fn show(&self, (colour, sign): (AnsiColor, &str), text: &str) {
        if self.output.is_text() {
            let line = format!("{} {}", Palette::for_stdout().paint(colour, sign), printable(text));
            print(&(wrapped(&line, columns()).join("\n") + "\n")).ok();
        }
    }
}
