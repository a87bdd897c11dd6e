//! An image's name, taken apart.

use std::fmt::{self, Display};

use dsc_operator_api::images::Mirror;

const DOCKER_HUB: &str = "docker.io";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// With its registry, even where the text left that out.
    pub repository: String,
    pub tag: Option<String>,
    pub digest: Option<String>,
}

impl Reference {
    /// `None` for a text that cannot be an image, such as a URL or a template's variable.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, digest) = text.split_once('@').map_or((text, None), |(name, digest)| (name, Some(digest)));
        let tagged = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        let (name, tag) = tagged.map_or((name, None), |(name, tag)| (name, Some(tag)));
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphanumeric())
                && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._:".contains(letter))
        };
        let (registry, path) = match name.split_once('/').filter(|(first, _)| is_registry(first)) {
            Some(("index.docker.io", path)) => (DOCKER_HUB, path),
            named => named.unwrap_or((DOCKER_HUB, name)),
        };
        let library = if registry == DOCKER_HUB && !path.contains('/') { "library/" } else { "" };
        (name.split('/').chain(tag).chain(digest).all(is_word) && !path.contains(':')).then(|| Self {
            repository: format!("{registry}/{library}{path}"),
            tag: tag.map(Into::into),
            digest: digest.map(Into::into),
        })
    }

    /// Whether the text names a registry and a tag or a digest, so that it can be nothing but an image.
    pub fn is_unmistakable(text: &str) -> bool {
        text.split_once('/').is_some_and(|(first, path)| is_registry(first) && path.contains(':'))
    }

    /// Its name in the mirror with the longest source that it starts with, if there is one.
    pub fn mirrored(&self, mirrors: &[Mirror]) -> Option<Self> {
        let below = |Mirror { source, .. }: &Mirror| {
            let has_registry = source.split('/').next().is_some_and(is_registry);
            let source = if has_registry { source.clone() } else { format!("{DOCKER_HUB}/{source}") };
            self.repository.strip_prefix(&source).filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let matches = mirrors.iter().filter_map(|mirror| Some((below(mirror)?, &mirror.mirror)));
        let (rest, mirror) = matches.min_by_key(|(rest, _)| rest.len())?;
        Some(Self { repository: format!("{mirror}{rest}"), ..self.clone() })
    }

    pub fn with_tag(self, tag: impl ToString) -> Self {
        Self { tag: Some(tag.to_string()), ..self }
    }
}

/// Container runtimes take any other first segment for a user on Docker Hub.
fn is_registry(segment: &str) -> bool {
    segment.contains(['.', ':']) || segment == "localhost"
}

impl Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.repository)?;
        self.tag.iter().try_for_each(|tag| write!(formatter, ":{tag}"))?;
        self.digest.iter().try_for_each(|digest| write!(formatter, "@{digest}"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_short_name_is_on_docker_hub_and_other_texts_are_no_images() {
        for (text, full) in [
            ("busybox", Some("docker.io/library/busybox")),
            ("index.docker.io/kserve/agent:v1", Some("docker.io/kserve/agent:v1")),
            ("localhost:5000/a:1@sha256:0f", Some("localhost:5000/a:1@sha256:0f")),
            ("https://example.org/a:1", None),
            ("${JOB_IMAGE}", None),
            ("/mnt/models", None),
            ("", None),
        ] {
            assert_eq!(Reference::parse(text).map(|image| image.to_string()).as_deref(), full, "{text}");
        }
    }

    #[test]
    fn the_longest_source_wins_on_whole_segments() {
        let mirrors = [("docker.io/kserve", "m.org/k"), ("docker.io", "m.org/hub"), ("vllm/server", "m.org/v")];
        let mirrors = json!(mirrors.map(|(source, mirror)| json!({"source": source, "mirror": mirror})));
        let mirrors: Vec<Mirror> = serde_json::from_value(mirrors).unwrap();
        for (image, mirrored) in [
            ("kserve/agent:v1", Some("m.org/k/agent:v1")),
            ("docker.io/kserve2/agent@sha256:0f", Some("m.org/hub/kserve2/agent@sha256:0f")),
            ("vllm/server:1", Some("m.org/v:1")),
            ("busybox", Some("m.org/hub/library/busybox")),
            ("docker.io:5000/kserve/agent", None),
            ("quay.io/kserve/agent", None),
        ] {
            let found = Reference::parse(image).unwrap().mirrored(&mirrors);
            assert_eq!(found.map(|image| image.to_string()).as_deref(), mirrored, "{image}");
        }
    }
}
