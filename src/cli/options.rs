//! The flags that several commands share.

use std::{ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

use clap::Args;
use dsc_operator_manifests::{Store, download::UrlPrefix};
use jiff::SignedDuration;

use crate::{
    admission::registration::Endpoint,
    certificates::Issuer,
    platform::{Context, Product, Settings, pinned_tags},
    terminal::report_line,
};

const NO_MANIFESTS: &str = "no manifests folder is named, so this knows only the built-in KServe, and may differ from the \
                            operator's image. Run it in that image, or run `export DEFAULT_MANIFESTS_PATH=$PWD/fetched && \
                            dsc-operator manifests fetch` first";

/// Shared by `run` and `plan`, so that both come to the same plans.
#[derive(Args, Debug)]
pub struct PlatformOptions {
    #[command(flatten)]
    manifests: ManifestOptions,
    /// An origin, with an optional path, that devFlags.manifests may download from; repeatable [default: none]
    #[arg(long, env = "ALLOW_MANIFESTS_FROM", value_name = "URL", value_delimiter = ',', help_heading = "Manifests")]
    allow_manifests_from: Vec<UrlPrefix>,
    /// The platform's name in statuses and annotations
    #[arg(long, env = "ODH_PLATFORM_TYPE", value_name = "TYPE", help_heading = None::<&str>)]
    platform_type: Option<Product>,
}

impl PlatformOptions {
    /// For a command that is to show what the operator's image would do.
    pub fn warn_unless_manifests(&self) {
        if self.manifests.folder().is_none() {
            report_line(&format!("warning: {NO_MANIFESTS}"));
        }
    }

    pub fn context(&self, webhook: Option<Endpoint>) -> Arc<Context> {
        Arc::new(Context {
            settings: Settings::from_process(self.platform_type.unwrap_or_default(), webhook),
            manifests: self.manifests.store(self.allow_manifests_from.clone()),
            issuer: Issuer::default(),
        })
    }
}

/// Where manifests come from, and where their renders are kept.
#[derive(Args, Debug)]
#[command(next_help_heading = "Manifests")]
pub struct ManifestOptions {
    /// The folder with each component's manifests. Without it, there is only the built-in KServe
    #[arg(long, env = "DEFAULT_MANIFESTS_PATH", value_name = "FOLDER")]
    manifests_path: Option<OsString>,
    /// Where renders are kept [default: $XDG_CACHE_HOME/dsc-operator]
    #[arg(long, value_name = "FOLDER")]
    cache_dir: Option<PathBuf>,
}

impl ManifestOptions {
    pub fn folder(&self) -> Option<PathBuf> {
        self.manifests_path.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    pub fn store(&self, allowed: Vec<UrlPrefix>) -> Arc<Store> {
        let folder = self.folder();
        Store::new(folder.as_deref(), self.cache_dir(), allowed, pinned_tags(folder.as_deref()))
    }

    pub fn cache_dir(&self) -> PathBuf {
        let default = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("dsc-operator");
        self.cache_dir.clone().unwrap_or_else(default)
    }
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let span = if text == "0" { Ok(SignedDuration::ZERO) } else { text.parse() };
    span.ok().and_then(|span| span.try_into().ok()).ok_or("give a duration such as 90s, 10m or 1h30m")
}

/// Validates a namespace's name, which is put into request URLs without escaping.
pub fn namespace(name: &str) -> Result<String, &'static str> {
    let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-');
    (!name.is_empty() && name.chars().all(is_allowed)).then(|| name.into()).ok_or("a namespace has only a-z, 0-9 and -")
}
