//! Log lines on standard error, set up by upstream's flags.

use std::io;

use clap::{Args, ValueEnum, builder::BoolishValueParser};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{
    Layer, Registry, filter::Targets, fmt, layer::SubscriberExt, reload, util::SubscriberInitExt,
};

use crate::terminal;

#[derive(Args, Debug)]
#[group(skip)]
#[command(next_help_heading = "Logging")]
pub struct Options {
    /// `devel` logs text at level debug, `prod` JSON at level info
    #[arg(long, env = "ODH_MANAGER_LOG_MODE", value_name = "MODE", default_value = "prod", value_parser = ["devel", "development", "prod", "production", "default"], hide_possible_values = true)]
    log_mode: String,
    /// debug, info, error, or a verbosity from 1
    #[arg(long, env = "ZAP_LOG_LEVEL", value_name = "LEVEL", value_parser = level)]
    zap_log_level: Option<LevelFilter>,
    /// The same as --log-mode=devel
    #[arg(long, env = "ZAP_DEVEL", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    zap_devel: bool,
    /// The form of a log line
    #[arg(long, env = "ZAP_ENCODER", value_name = "FORM")]
    zap_encoder: Option<Encoder>,
    /// Accepted for upstream's sake: no line has a stack trace
    #[arg(long, env = "ZAP_STACKTRACE_LEVEL", value_name = "LEVEL")]
    zap_stacktrace_level: Option<String>,
    /// Accepted for upstream's sake: times are always RFC 3339
    #[arg(long, env = "ZAP_TIME_ENCODING", value_name = "FORM")]
    zap_time_encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Encoder {
    Json,
    Console,
}

/// Reads a level as upstream's flag and the DSCI's `devFlags.logLevel` give it.
pub fn level(text: &str) -> Result<LevelFilter, String> {
    match (text.to_ascii_lowercase().as_str(), text.parse::<i8>()) {
        ("error" | "panic", _) => Ok(LevelFilter::ERROR),
        ("info", _) => Ok(LevelFilter::INFO),
        ("debug", _) | (_, Ok(1..)) => Ok(LevelFilter::DEBUG),
        _ => Err(format!("{text:?} is not debug, info, error or a number from 1 to 127")),
    }
}

/// Changes the level of a running process.
pub struct Verbosity {
    at_start: LevelFilter,
    filter: reload::Handle<Targets, Registry>,
}

impl Verbosity {
    /// `None` restores the level that the process was started with.
    pub fn set(&self, level: Option<LevelFilter>) {
        self.filter.reload(targets(level.unwrap_or(self.at_start))).ok();
    }
}

/// A target is a prefix, so this crate's name also covers the engine and the manifests crate. Other libraries stay
/// silent: their errors reach us, and are logged once, with their context.
fn targets(level: LevelFilter) -> Targets {
    Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)
}

/// Standard error. Each write is one whole event, and stays one line whatever its values hold.
struct Lines;

impl io::Write for Lines {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        terminal::report_line(&terminal::escaped(String::from_utf8_lossy(event).trim_end()));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start(options: &Options) -> Verbosity {
    let is_development = options.zap_devel || options.log_mode.starts_with("devel");
    let (level, encoder) =
        if is_development { (LevelFilter::DEBUG, Encoder::Console) } else { (LevelFilter::INFO, Encoder::Json) };
    let at_start = options.zap_log_level.unwrap_or(level);
    let (layer, filter) = reload::Layer::new(targets(at_start));
    let lines = fmt::layer().with_writer(|| Lines).with_target(false).with_ansi(false);
    let lines = match options.zap_encoder.unwrap_or(encoder) {
        Encoder::Json => lines.json().flatten_event(true).boxed(),
        Encoder::Console => lines.boxed(),
    };
    tracing_subscriber::registry().with(layer).with(lines).init();
    Verbosity { at_start, filter }
}
