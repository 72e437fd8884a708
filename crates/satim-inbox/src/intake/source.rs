use super::Reread;
use crate::limits::check_name;
use crate::outbox::Filter;
use crate::{Error, Result, Scheme, SigningSecret, Verifier};

/// Prefixes of our own event types, which no source may imitate.
const RESERVED_NAMES: [&str; 2] = ["payment", "webhook"];

/// A sender whose signed events are accepted, and published as `<name>.<its type>`.
///
/// ```
/// use satim_inbox::{Scheme, SigningSecret, Source};
///
/// let secrets = [
///     SigningSecret::new("the new secret"),
///     SigningSecret::new("the old secret").expires("2027-01-15T00:00:00Z".parse()?),
/// ];
/// let source = Source::new("monedo", Scheme::Monedo, secrets)?.events(["order.*"])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) name: String,
    pub(super) verifier: Verifier,
    pub(super) filter: Filter,
    pub(super) type_pointer: Option<String>,
    pub(super) reread: Option<Reread>,
}

impl Source {
    /// A source of events of every type.
    ///
    /// Fails on a bad name, on one that has a `.` or is `payment` or `webhook`, and as
    /// [`Verifier::new`] does.
    pub fn new(
        name: &str,
        scheme: Scheme,
        secrets: impl IntoIterator<Item = SigningSecret>,
    ) -> Result<Self> {
        check_name("source", name)?;
        if name.contains('.')
            || RESERVED_NAMES
                .iter()
                .any(|reserved| name.eq_ignore_ascii_case(reserved))
        {
            return Err(Error::invalid(format_args!(
                "a source cannot be named {name:?}: its name prefixes event types, so it must have \
                 no '.' and be neither \"payment\" nor \"webhook\""
            )));
        }
        let verifier = Verifier::new(scheme, secrets)?;
        Ok(Self {
            name: name.to_owned(),
            verifier,
            filter: Filter::everything(),
            type_pointer: None,
            reread: None,
        })
    }

    /// Stores only these types, as the sender names them; others are acknowledged and dropped.
    /// A pattern is a type, `*`, or a prefix such as `order.*`. Fails on any other.
    pub fn events(self, patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Ok(Self {
            filter: Filter::new(patterns)?,
            ..self
        })
    }

    /// Where the type is in an event, as a JSON pointer: `/type` by default.
    /// Fails without the leading `/`.
    pub fn type_pointer(self, pointer: &str) -> Result<Self> {
        if !pointer.starts_with('/') {
            return Err(Error::invalid(
                "the type pointer must begin with a slash, as in /event_type or /meta/event_name",
            ));
        }
        Ok(Self {
            type_pointer: Some(pointer.to_owned()),
            ..self
        })
    }

    /// Reads each event's resource again before publishing it. Under [`Scheme::Monedo`], the
    /// request names the event's own `merchant_id` in `Monedo-Merchant-Id`.
    ///
    /// Fails if one of the re-read's credentials is also a signing secret.
    pub fn reread(self, reread: Reread) -> Result<Self> {
        if reread
            .credentials()
            .any(|credential| self.verifier.uses(credential))
        {
            return Err(Error::invalid(
                "the API key is also a signing secret: they are different credentials",
            ));
        }
        Ok(Self {
            reread: Some(reread),
            ..self
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}
