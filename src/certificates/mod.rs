//! Self-signed server certificates, and the Secrets that hold them.

mod issuer;
mod key_pair;

pub use self::{
    issuer::Issuer,
    key_pair::{KeyPair, issue, name_covers, secret_text},
};

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it is the one provider in the binary")]
pub fn crypto_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
