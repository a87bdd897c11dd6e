//! Where downloads may come from.

use std::str::FromStr;

use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use super::Error;

#[derive(Clone, Debug)]
pub enum Allowed {
    Anywhere,
    Only(Vec<UrlPrefix>),
}

impl Allowed {
    pub(crate) fn check_text(&self, url: &str) -> Result<(), Error> {
        self.check(&web_url(url).ok_or(Error::NotAUrl)?)
    }

    pub(super) fn check(&self, url: &Url) -> Result<(), Error> {
        match self {
            Self::Only(prefixes) if !prefixes.iter().any(|prefix| prefix.matches(url)) => {
                Err(Error::NotAllowed(without_secrets(url)))
            }
            _ => Ok(()),
        }
    }
}

/// An origin, and the path segments that a URL must start with.
#[derive(Clone, Debug)]
pub struct UrlPrefix {
    origin: Origin,
    path: Vec<String>,
}

impl UrlPrefix {
    fn matches(&self, url: &Url) -> bool {
        let path = segments(url);
        // Parsing has resolved plain `..`, but some servers also follow `..%2f` and `..;`.
        let may_climb = path.iter().flat_map(|segment| segment.split(['/', '\\', ';'])).any(|part| part == "..");
        url.origin() == self.origin && path.starts_with(&self.path) && !may_climb
    }
}

impl FromStr for UrlPrefix {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = web_url(text).filter(|url| without_secrets(url) == url.as_str() && !text.contains('*'));
        let url = url.ok_or("expected an origin and an optional path, such as https://github.com/my-org")?;
        Ok(Self { origin: url.origin(), path: segments(&url) })
    }
}

fn segments(url: &Url) -> Vec<String> {
    let segments = url.path().split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into()).collect()
}

pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

/// For statuses and logs: a password or a query may hold a token.
pub fn without_secrets(url: &Url) -> String {
    url.origin().ascii_serialization() + url.path()
}
