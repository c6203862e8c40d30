//! Whose word counts for the service's identity.

use std::path::Path;

use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::config::{LARGEST_FILE, unusable};
use crate::command::{Result, saved_text};
use crate::files;

/// Trusts the authorities in `ca_file`, or else Mozilla's.
pub fn config(ca_file: Option<&Path>) -> Result<TlsConfig> {
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds small and without CMake"
    )]
    let ring = rustls::crypto::ring::default_provider().into();
    let roots = ca_file.map_or(Ok(RootCerts::WebPki), authorities_in)?;
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots).build())
}

fn authorities_in(path: &Path) -> Result<RootCerts> {
    let contents = files::read_at_most(path, LARGEST_FILE)?;
    let text = saved_text(&contents).map_err(|cause| unusable(path, cause))?;
    let damaged = || unusable(path, "one of its PEM blocks is damaged".to_owned());
    let mut certificates = Vec::new();
    for item in parse_pem(text.as_bytes()) {
        if let PemItem::Certificate(certificate) = item.map_err(|_| damaged())? {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() {
        return Err(unusable(path, "it holds no certificate in PEM form".to_owned()));
    }
    Ok(certificates.into())
}
