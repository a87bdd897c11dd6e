//! Tells an object that no hook should parse: a map of tiny annotations takes over ten times its size in memory.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};

/// The API server's limit for all of an object's annotations. It applies this only after it has called the webhook.
const MAX_BYTES: usize = 256 << 10;

/// Whether the keys alone are over the limit, so that the object will be refused whatever a hook answers.
pub fn are_too_many(object: &str) -> bool {
    #[derive(Deserialize)]
    struct Object {
        metadata: Metadata,
    }
    #[derive(Deserialize)]
    struct Metadata {
        annotations: KeyBytes,
    }
    object.len() > MAX_BYTES
        && serde_json::from_str(object).is_ok_and(|it: Object| it.metadata.annotations.0 > MAX_BYTES)
}

struct KeyBytes(usize);

impl<'de> Deserialize<'de> for KeyBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(0))
    }
}

impl<'de> Visitor<'de> for KeyBytes {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("annotations")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, IgnoredAny)) = entries.next_entry::<String, _>()? {
            self.0 += key.len();
        }
        Ok(self)
    }
}
