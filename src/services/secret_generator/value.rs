//! What a Secret's annotations ask to have generated.

use base64::{Engine, prelude::BASE64_STANDARD};
use dsc_operator_engine::{Class, prelude::*};
use ring::rand::{SecureRandom, SystemRandom};

pub const KEY: &str = "secret-generator.opendatahub.io/name";
pub const ROUTE: &str = "secret-generator.opendatahub.io/oauth-client-route";
const TYPE: &str = "secret-generator.opendatahub.io/type";
const COMPLEXITY: &str = "secret-generator.opendatahub.io/complexity";

const DEFAULT_COMPLEXITY: usize = 16;
const MAX_COMPLEXITY: usize = 4096;

pub fn generate(annotated: &DynamicObject) -> Fact<String> {
    let refuse = |message: String| Failure::new(Class::Terminal, message);
    let length = annotated.annotation(COMPLEXITY).map_or(Some(DEFAULT_COMPLEXITY), |text| text.trim().parse().ok());
    let length = length
        .filter(|length| (1..=MAX_COMPLEXITY).contains(length))
        .ok_or_else(|| refuse(format!("the annotation {COMPLEXITY} must be a number from 1 to {MAX_COMPLEXITY}")))?;
    match annotated.annotation(TYPE) {
        Some("random") => alphanumeric(length),
        Some("oauth") => Ok(BASE64_STANDARD.encode(BASE64_STANDARD.encode(random_bytes(length)?))),
        _ => Err(refuse(format!("the annotation {TYPE} must be random or oauth"))),
    }
}

/// Random bytes that are no letter or digit are dropped. Mapping them by a modulo would make some characters more
/// likely than others.
pub fn alphanumeric(length: usize) -> Fact<String> {
    let mut text = String::new();
    while text.len() < length {
        text.extend(random_bytes(256)?.into_iter().filter(u8::is_ascii_alphanumeric).map(char::from));
    }
    text.truncate(length);
    Ok(text)
}

fn random_bytes(length: usize) -> Fact<Vec<u8>> {
    let mut bytes = vec![0; length];
    SystemRandom::new().fill(&mut bytes).map_err(|_| Failure::transient("the system gave no random bytes"))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use dsc_operator_engine::object::to_dynamic;
    use k8s_openapi::api::core::v1::Secret;

    use super::*;

    fn generated(kind: &str, complexity: &str) -> Fact<String> {
        generate(&to_dynamic(&Secret::default()).with_annotation(TYPE, kind).with_annotation(COMPLEXITY, complexity))
    }

    #[test]
    fn values_have_the_form_and_length_asked_for() {
        let text = generated("random", "4096").unwrap();
        assert!(text.len() == 4096 && text.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_ne!(text, generated("random", "4096").unwrap());
        let once = BASE64_STANDARD.decode(generated("oauth", "24").unwrap()).unwrap();
        assert_eq!(BASE64_STANDARD.decode(once).unwrap().len(), 24);
        assert_eq!(generate(&to_dynamic(&Secret::default()).with_annotation(TYPE, "random")).unwrap().len(), 16);
    }

    #[test]
    fn a_bad_annotation_is_refused_by_name() {
        for complexity in ["0", "-1", "4097", "99999999999999999999", "many", ""] {
            assert!(generated("random", complexity).unwrap_err().message.contains(COMPLEXITY));
        }
        assert!(generated("uuid", "8").unwrap_err().message.contains(TYPE));
    }
}
