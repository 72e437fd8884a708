//! From the HTTP library's errors to causes that a person can act on.

use std::error::Error as StdError;
use std::path::Path;
use std::{env, io, iter};

use rustls::CertificateError;

use super::TransportError;
use crate::Error;

type Cause<'a> = &'a (dyn StdError + 'static);

/// Connecting covers DNS, TCP, a proxy's tunnel and the TLS handshake: all before the request.
pub(super) fn classify(error: &reqwest::Error) -> TransportError {
    match (error.is_connect(), error.is_timeout()) {
        (true, true) => TransportError::ConnectTimeout,
        (true, false) => why_not_connected(error),
        (false, true) => TransportError::Timeout,
        (false, false) => TransportError::Interrupted,
    }
}

fn why_not_connected(error: &reqwest::Error) -> TransportError {
    let from_connector = error.source().and_then(StdError::source);
    let mut causes = iter::successors(from_connector, |cause| under(*cause));
    match causes.find_map(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(fault)) => why_refused(fault),
        Some(_) => TransportError::Handshake,
        // DNS, TCP and the tunnel each fail with a type of their own. Only a handshake that is cut
        // off gives a bare I/O error.
        None if from_connector.is_some_and(|it| it.is::<io::Error>()) => TransportError::Handshake,
        None => TransportError::Unreachable,
    }
}

/// The `source` of an I/O error skips the error that it wraps.
fn under(cause: Cause<'_>) -> Option<Cause<'_>> {
    match cause.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as Cause<'_>),
        None => cause.source(),
    }
}

fn why_refused(fault: &CertificateError) -> TransportError {
    use CertificateError::{
        Expired, ExpiredContext, NotValidForName, NotValidForNameContext, NotValidYet,
        NotValidYetContext, UnknownIssuer,
    };
    match fault {
        UnknownIssuer => TransportError::UnknownAuthority,
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            TransportError::CertificateOutOfDate
        }
        NotValidForName | NotValidForNameContext { .. } => {
            TransportError::CertificateForAnotherHost
        }
        _ => TransportError::Certificate,
    }
}

/// Why no certificate authority was found. Either variable replaces the system's authorities.
pub(super) fn missing_authorities() -> Error {
    let mut variables = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter();
    let Some((name, path)) = variables.find_map(|name| Some((name, env::var_os(name)?))) else {
        let problem = "is needed, since this system has no certificate authorities";
        return Error::invalid("ca_file", problem);
    };
    let path = Path::new(&path);
    let fault = match path.try_exists() {
        Ok(false) => "does not exist",
        _ => "has no readable certificate in PEM form",
    };
    Error::invalid(
        name,
        format_args!(
            "names {path:?}, which {fault}: correct this environment variable, or unset it to \
             use the system's certificate authorities"
        ),
    )
}
