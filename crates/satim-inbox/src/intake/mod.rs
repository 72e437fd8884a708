//! Accepting signed events from other services.

mod arrival;
mod refusal;
mod reread;
mod route;
mod source;

pub use self::reread::Reread;
use self::reread::Rereader;
pub use self::source::Source;
use crate::{Error, Kind, Outbox, Result};

/// Accepts signed events at `POST /hooks/{source}` and publishes them in an [`Outbox`].
///
/// | Answer | When |
/// |---|---|
/// | 204 | The event is on disk, was there already, or is of a type filtered out |
/// | 400 | A bad or stale signature, a malformed event, or one for the other environment |
/// | 404 | No such source |
/// | 413 | The body is over [`MAX_BODY_BYTES`](crate::limits::MAX_BODY_BYTES) |
/// | 503 | It could not be stored; with `Retry-After` |
///
/// ```no_run
/// use satim_inbox::{Intake, Outbox, Scheme, SigningSecret, Source};
///
/// # fn example(outbox: Outbox, secret: &str) -> satim_inbox::Result<()> {
/// let monedo = Source::new("monedo", Scheme::Monedo, [SigningSecret::new(secret)])?;
/// let intake = Intake::new(outbox).with_source(monedo)?;
/// let app: axum::Router = axum::Router::new().merge(intake.router());
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Intake {
    outbox: Outbox,
    sources: Vec<Source>,
}

impl Intake {
    /// An intake with no source yet.
    pub fn new(outbox: Outbox) -> Self {
        Self {
            outbox,
            sources: Vec::new(),
        }
    }

    /// Adds a source. Fails if its name is taken.
    pub fn with_source(mut self, source: Source) -> Result<Self> {
        if self.source(&source.name).is_some() {
            return Err(Error::invalid(format_args!(
                "the source {} is defined twice",
                source.name
            )));
        }
        self.sources.push(source);
        Ok(self)
    }

    /// The names of the sources whose events no webhook or subscription wants. Those events reach
    /// only the feed, which deserves a warning.
    pub fn unheard_sources(&self) -> impl Iterator<Item = &str> {
        let unheard = |source: &&Source| !self.outbox.wants_any(&source.name, &source.filter);
        self.sources.iter().filter(unheard).map(Source::name)
    }

    /// The route, to merge into an application's router. Put no layer that changes the body in
    /// front of it.
    pub fn router<S>(&self) -> axum::Router<S> {
        route::router(self.clone())
    }

    fn source(&self, name: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.name == name)
    }

    pub(crate) fn database(&self) -> &crate::Database {
        self.outbox.database()
    }

    pub(crate) fn rereads(&self) -> Result<Vec<(Kind, Rereader)>> {
        let rereader = |source| Ok((reread_kind(source), Rereader::new(source, &self.outbox)?));
        self.sources.iter().map(rereader).collect()
    }
}

fn reread_kind(source: &Source) -> Kind {
    Kind::built_in("reread", &source.name)
}
