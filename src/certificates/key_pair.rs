//! Self-signed server certificates: issuing, judging and trusting them. The caller supplies the time.

use std::net::IpAddr;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use rcgen::{CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, KeyUsagePurpose};
use rustls::{
    InconsistentKeys,
    crypto::ring::sign::any_supported_type,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};
use x509_parser::{extensions::GeneralName, parse_x509_certificate, time::ASN1Time};

const ORGANIZATION: &str = "opendatahub-self-signed";
const LIFE_SECONDS: i64 = 365 * 24 * 3600;
/// A verifier's clock may be behind ours.
const BACKDATE_SECONDS: i64 = 3600;
/// The longest that a new certificate is taken to need to reach its servers.
const SPREAD_SECONDS: i64 = 600;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a certificate needs at least one name, and none may be empty")]
    NoName,
    #[error("a certificate cannot be dated {0}")]
    Date(Timestamp),
    #[error("cannot issue a certificate: {0}")]
    Issue(#[from] rcgen::Error),
}

/// A certificate and its private key, in PEM.
#[derive(Clone, PartialEq, Eq)]
pub struct KeyPair {
    pub certificate: String,
    pub key: String,
}

impl From<&Secret> for KeyPair {
    fn from(secret: &Secret) -> Self {
        Self { certificate: secret_text(secret, "tls.crt"), key: secret_text(secret, "tls.key") }
    }
}

/// What a Secret holds under `key`. Empty if that is missing, or is not text.
pub fn secret_text(secret: &Secret, key: &str) -> String {
    let bytes = secret.data.as_ref().and_then(|data| data.get(key));
    bytes.and_then(|bytes| String::from_utf8(bytes.0.clone()).ok()).unwrap_or_default()
}

/// A certificate for DNS names and IP addresses that is its own trust anchor.
pub fn issue(names: &[String], now: Timestamp) -> Result<KeyPair, Error> {
    let first = names.first().filter(|_| !names.iter().any(String::is_empty)).ok_or(Error::NoName)?;
    let date = |second| ASN1Time::from_timestamp(second).map(|time| time.to_datetime()).map_err(|_| Error::Date(now));
    let start = now.as_second() - BACKDATE_SECONDS;

    let mut params = CertificateParams::new(names)?;
    params.not_before = date(start)?;
    params.not_after = date(start + LIFE_SECONDS)?;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::OrganizationName, ORGANIZATION);
    params.distinguished_name.push(DnType::CommonName, first);
    // rustls refuses a CA as a server's certificate, and whoever trusts this one should trust no more than its names.
    params.is_ca = IsCa::ExplicitNoCa;
    params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    // Tells apart two certificates of one subject in a bundle.
    params.use_authority_key_identifier_extension = true;

    let key = rcgen::KeyPair::generate()?;
    Ok(KeyPair { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
}

impl KeyPair {
    /// The first certificate of the chain.
    pub fn leaf(&self) -> Option<CertificateDer<'static>> {
        CertificateDer::from_pem_slice(self.certificate.as_bytes()).ok()
    }

    /// The hosts and wildcards that the certificate is for.
    pub fn dns_names(&self) -> Vec<String> {
        let Some(der) = self.leaf() else { return Vec::new() };
        let Ok((_, certificate)) = parse_x509_certificate(&der) else { return Vec::new() };
        let listed =
            certificate.subject_alternative_name().into_iter().flatten().flat_map(|listed| &listed.value.general_names);
        listed
            .filter_map(|name| if let GeneralName::DNSName(name) = name { Some((*name).into()) } else { None })
            .collect()
    }

    /// `None` for a certificate that cannot be read.
    pub fn expires_at(&self) -> Option<Timestamp> {
        let der = self.leaf()?;
        Timestamp::from_second(parse_x509_certificate(&der).ok()?.1.validity.not_after.timestamp()).ok()
    }

    /// Whether the pair can go on serving `names`: it is sound, and has more than a third of its life left.
    pub(super) fn is_current(&self, names: &[String], now: Timestamp) -> bool {
        let Some(der) = self.leaf() else { return false };
        let Ok((_, certificate)) = parse_x509_certificate(&der) else { return false };
        let Ok(Some(listed)) = certificate.subject_alternative_name() else { return false };
        let start = certificate.validity.not_before.timestamp();
        let end = certificate.validity.not_after.timestamp();

        (start..start + (end - start) * 2 / 3).contains(&now.as_second())
            && names.iter().all(|name| listed.value.general_names.iter().any(|listed| covers(listed, name)))
            && self.is_matching() == Some(true)
    }

    /// Whether the key is the certificate's. `None` for a kind of key that ring cannot read, though a gateway may.
    pub fn is_matching(&self) -> Option<bool> {
        let certificate = CertificateDer::from_pem_slice(self.certificate.as_bytes());
        let (Ok(certificate), Ok(key)) = (certificate, PrivateKeyDer::from_pem_slice(self.key.as_bytes())) else {
            return Some(false);
        };
        let key = any_supported_type(&key).ok()?;
        match CertifiedKey::new(vec![certificate], key).keys_match() {
            Ok(()) => Some(true),
            Err(rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => Some(false),
            Err(_) => None,
        }
    }
}

fn covers(listed: &GeneralName<'_>, name: &str) -> bool {
    match (listed, name.parse()) {
        (GeneralName::IPAddress(octets), Ok(IpAddr::V4(address))) => **octets == address.octets(),
        (GeneralName::IPAddress(octets), Ok(IpAddr::V6(address))) => **octets == address.octets(),
        (GeneralName::DNSName(listed), Err(_)) => name_covers(listed, name),
        _ => false,
    }
}

/// Whether a certificate for `listed` is good for the host `name`. A wildcard stands for one label.
pub fn name_covers(listed: &str, name: &str) -> bool {
    match (listed.strip_prefix("*."), name.split_once('.')) {
        (Some(domain), Some((_, parent))) => domain.eq_ignore_ascii_case(parent),
        _ => listed.eq_ignore_ascii_case(name),
    }
}

/// What a client should trust: `current`, then its predecessor from `earlier_bundle` until that expires. A server goes
/// on presenting the predecessor until the kubelet has refreshed its volume. If the predecessor is so new that it may
/// never have reached the server, the certificate before it is kept too.
pub fn trust_bundle(current: &str, earlier_bundle: &str, now: Timestamp) -> String {
    const END: &str = "-----END CERTIFICATE-----";
    let decode = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).ok();
    let is_unexpired = |der: &CertificateDer<'_>| {
        parse_x509_certificate(der).is_ok_and(|(_, parsed)| now.as_second() <= parsed.validity.not_after.timestamp())
    };
    let is_fresh = |der: &CertificateDer<'_>| {
        let start = parse_x509_certificate(der).map(|(_, parsed)| parsed.validity.not_before.timestamp());
        start.is_ok_and(|start| now.as_second() < start + BACKDATE_SECONDS + SPREAD_SECONDS)
    };
    let mut bundle = format!("{}\n", current.trim());
    let blocks = earlier_bundle.split_inclusive(END);
    for pem in blocks.filter_map(|block| block.get(block.rfind("-----BEGIN CERTIFICATE-----")?..)) {
        let Some(der) = decode(pem).filter(|der| is_unexpired(der) && !holds(&bundle, der)) else { continue };
        bundle += &format!("{pem}\n");
        if !is_fresh(&der) {
            break;
        }
    }
    bundle
}

fn holds(bundle: &str, certificate: &CertificateDer<'_>) -> bool {
    CertificateDer::pem_slice_iter(bundle.as_bytes()).flatten().any(|held| held == *certificate)
}

#[cfg(test)]
mod tests {
    use std::{process::Command, sync::Arc, time::Duration};

    use rustls::{
        RootCertStore,
        client::{WebPkiServerVerifier, danger::ServerCertVerifier},
        pki_types::UnixTime,
    };

    use super::*;

    fn day(number: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + number * 24 * 3600).unwrap()
    }

    fn names(names: &[&str]) -> Vec<String> {
        names.iter().map(ToString::to_string).collect()
    }

    fn verifies(pair: &KeyPair, bundle: &str, name: &str, now: Timestamp) -> bool {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(CertificateDer::pem_slice_iter(bundle.as_bytes()).flatten());
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, which plays no part here")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider).build().unwrap();
        let certificate = CertificateDer::from_pem_slice(pair.certificate.as_bytes()).unwrap();
        let now = UnixTime::since_unix_epoch(Duration::from_secs(now.as_second().unsigned_abs()));
        verifier.verify_server_cert(&certificate, &[], &name.try_into().unwrap(), &[], now).is_ok()
    }

    #[test]
    fn a_certificate_is_its_own_anchor_for_its_names_and_its_year() {
        let pair = issue(&names(&["*.apps.test", "127.0.0.1", "::1"]), day(0)).unwrap();
        for name in ["model.apps.test", "127.0.0.1", "::1"] {
            assert!(verifies(&pair, &pair.certificate, name, day(0) - Duration::from_secs(60)), "{name}");
            assert!(verifies(&pair, &pair.certificate, name, day(364)), "{name}");
            assert!(!verifies(&pair, &pair.certificate, name, day(365)), "{name}");
            assert!(pair.is_current(&names(&[name]), day(0)), "{name}");
        }
        for name in ["apps.test", "a.model.apps.test", "127.0.0.2"] {
            assert!(!verifies(&pair, &pair.certificate, name, day(0)), "{name}");
            assert!(!pair.is_current(&names(&["*.apps.test", name]), day(0)), "{name}");
        }
        let der = CertificateDer::from_pem_slice(pair.certificate.as_bytes()).unwrap();
        let subject = parse_x509_certificate(&der).unwrap().1.subject().to_string();
        assert_eq!(subject, "O=opendatahub-self-signed, CN=*.apps.test");
    }

    #[test]
    fn a_pair_is_current_for_two_thirds_of_its_life_and_only_when_sound() {
        let names = names(&["hook.test"]);
        let pair = issue(&names, day(0)).unwrap();
        assert_eq!([-1, 0, 243, 244].map(|n| pair.is_current(&names, day(n))), [false, true, true, false]);
        for broken in [
            KeyPair { key: issue(&names, day(0)).unwrap().key, ..pair.clone() },
            KeyPair { key: String::new(), ..pair.clone() },
            KeyPair { certificate: pair.certificate[..200].into(), ..pair.clone() },
        ] {
            assert!(!broken.is_current(&names, day(0)));
        }
    }

    #[test]
    fn an_rsa_pair_like_upstreams_stays() {
        let folder = tempfile::tempdir().unwrap();
        let openssl =
            |arguments: &str| Command::new("openssl").args(arguments.split(' ')).current_dir(&folder).output();
        openssl("genrsa -traditional -out key 2048").expect("this test needs openssl");
        let request = "req -x509 -key key -days 365 -subj /CN=a -addext subjectAltName=DNS:*.apps.test,DNS:localhost";
        let certificate = String::from_utf8(openssl(request).unwrap().stdout).unwrap();
        let pair = KeyPair { certificate, key: std::fs::read_to_string(folder.path().join("key")).unwrap() };
        assert!(pair.key.contains("BEGIN RSA PRIVATE KEY"));
        assert!(pair.is_current(&names(&["*.apps.test"]), Timestamp::now()));
    }

    #[test]
    fn bad_requests_are_errors() {
        for bad in [&[][..], &[""], &["a.test", "bücher.test"]] {
            assert!(issue(&names(bad), day(0)).is_err(), "{bad:?}");
        }
        assert!(matches!(issue(&names(&["a.test"]), Timestamp::MAX), Err(Error::Date(_))));
    }

    #[test]
    fn a_renewal_keeps_the_predecessor_trusted_until_it_expires() {
        let [first, second, third] = [0, 100, 200].map(|n| issue(&names(&["hook.test"]), day(n)).unwrap());
        let bundle = trust_bundle(&first.certificate, "not PEM", day(0));
        assert_eq!(bundle, first.certificate);
        let bundle = trust_bundle(&second.certificate, &bundle, day(100));
        let bundle = trust_bundle(&third.certificate, &bundle, day(200));
        let trusted = [&first, &second, &third].map(|pair| verifies(pair, &bundle, "hook.test", day(200)));
        assert_eq!(trusted, [false, true, true]);
        assert_eq!(trust_bundle(&third.certificate, &bundle, day(300)), bundle);
        assert_eq!(trust_bundle(&third.certificate, &bundle, day(466)), third.certificate);
    }

    #[test]
    fn rotations_in_quick_succession_keep_trusting_what_a_server_may_still_present() {
        let pairs = [0, 100, 100, 100].map(|n| issue(&names(&["hook.test"]), day(n)).unwrap());
        let bundle =
            pairs.iter().fold(String::new(), |bundle, pair| trust_bundle(&pair.certificate, &bundle, day(100)));
        assert!(pairs.iter().all(|pair| verifies(pair, &bundle, "hook.test", day(100))));
        let later = trust_bundle(&pairs[3].certificate, &bundle, day(101));
        assert_eq!(pairs.map(|pair| verifies(&pair, &later, "hook.test", day(101))), [false, false, true, true]);
    }
}
