//! Self-signed server certificates, and the Secrets that hold them.

mod issuer;
mod key_pair;

pub use self::{
    issuer::Issuer,
    key_pair::{KeyPair, issue, secret_text},
};
