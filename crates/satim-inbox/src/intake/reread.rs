use http::header::{ACCEPT, AUTHORIZATION};
use http::{HeaderMap, HeaderValue};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Client;
use serde::Deserialize;
use serde_json::value::RawValue;
use url::Url;

use super::Source;
use super::arrival::Forwarded;
use crate::endpoint::{self, Endpoint};
use crate::limits::{MAX_BODY_BYTES, MAX_ID_BYTES, check_id};
use crate::outbox::Filter;
use crate::{
    Database, Error, Handler, HandlerError, Job, NewEvent, Outbox, Outcome, Result, Scheme, json,
};

/// `{id}`, as it stands in a parsed URL's path.
const PLACEHOLDER: &str = "%7Bid%7D";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const DEFAULT_ID_POINTER: &str = "/data/object/id";
const MONEDO_MERCHANT: &str = "monedo-merchant-id";

/// How to read an event's resource again, so that an event that arrives late or out of order
/// still carries the present state, as `data.resource`.
///
/// ```
/// use satim_inbox::Reread;
///
/// let reread = Reread::new("https://api.example.com/v1/orders/{id}")?
///     .api_key("an API key")?
///     .header("Monedo-Version", "2026-09-04")?
///     .events(["order.*"])?;
/// # Ok::<(), satim_inbox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reread {
    template: Endpoint,
    headers: HeaderMap,
    id_pointer: String,
    pub(super) filter: Filter,
}

impl Reread {
    /// Fails unless the URL has `{id}` in its path and nowhere else, and uses HTTPS or a private host.
    pub fn new(url_template: &str) -> Result<Self> {
        let template = Endpoint::parse(url_template)?;
        let in_path = template.url().path().matches(PLACEHOLDER).count();
        if in_path == 0 || in_path != url_template.matches("{id}").count() {
            return Err(Error::invalid(
                "the re-read URL must have {id} in its path, and nowhere else",
            ));
        }
        Ok(Self {
            template,
            headers: HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]),
            id_pointer: DEFAULT_ID_POINTER.to_owned(),
            filter: Filter::everything(),
        })
    }

    /// Sends this bearer token. Fails if it cannot go in a header.
    pub fn api_key(self, key: &str) -> Result<Self> {
        self.header(AUTHORIZATION.as_str(), &format!("Bearer {}", key.trim()))
    }

    /// Sends this header. Its value never prints. Fails if it is not a valid header.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        let (name, value) = endpoint::secret_header(name, value)?;
        self.headers.insert(name, value);
        Ok(self)
    }

    /// Where the resource's id is in an event, as a JSON pointer: `/data/object/id` by default.
    /// An event with nothing there is published without a resource. Fails without the leading `/`.
    pub fn id_pointer(self, pointer: &str) -> Result<Self> {
        if !pointer.starts_with('/') {
            return Err(Error::invalid(
                "the id pointer must look like /data/object/id",
            ));
        }
        Ok(Self {
            id_pointer: pointer.to_owned(),
            ..self
        })
    }

    /// Re-reads only for these types, as the sender names them. Fails on a bad pattern.
    pub fn events(self, patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Ok(Self {
            filter: Filter::new(patterns)?,
            ..self
        })
    }

    pub(super) fn credentials(&self) -> impl Iterator<Item = &str> {
        let values = self
            .headers
            .values()
            .filter_map(|value| value.to_str().ok());
        values.map(|value| value.strip_prefix("Bearer ").unwrap_or(value))
    }

    /// The id comes from the payload, so it may fill its own segment of the path and no more.
    fn url_for(&self, event: &RawValue) -> Result<Option<Url>> {
        let id = match json::pointer(event, &self.id_pointer).map(RawValue::get) {
            None | Some("null") => return Ok(None),
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => digits.to_owned(),
            Some(text) => serde_json::from_str(text).map_err(|_| {
                Error::invalid("the resource's id is neither a text nor a whole number")
            })?,
        };
        check_id("resource's id", &id)?;
        // Escaping is not enough for these: some servers decode a path before they route it.
        if id.contains(['/', '\\']) || id.bytes().all(|byte| byte == b'.') {
            return Err(Error::invalid(
                "the resource's id would change the shape of the URL",
            ));
        }
        let mut url = self.template.url().clone();
        url.set_path(
            &url.path()
                .replace(PLACEHOLDER, &utf8_percent_encode(&id, ESCAPED).to_string()),
        );
        Ok(Some(url))
    }
}

/// Reads the resource of an event that was stored unlisted, then publishes the two together.
///
/// Every source has one, and it goes by today's settings: an event that was held for a re-read
/// which is no longer wanted is published as it is.
pub(crate) struct Rereader {
    source: String,
    reader: Option<Reader>,
    outbox: Outbox,
}

impl Rereader {
    pub(super) fn new(source: &Source, outbox: &Outbox) -> Result<Self> {
        Ok(Self {
            source: source.name.clone(),
            reader: (source.reread.as_ref())
                .map(|reread| Reader::new(reread, source.verifier.scheme, outbox.database()))
                .transpose()?,
            outbox: outbox.clone(),
        })
    }

    fn reader_for(&self, event_type: &str) -> Option<&Reader> {
        let as_sent = event_type.strip_prefix(&self.source)?.strip_prefix('.')?;
        self.reader
            .as_ref()
            .filter(|reader| reader.reread.filter.matches(as_sent))
    }
}

struct Reader {
    reread: Reread,
    scheme: Scheme,
    client: Client,
}

impl Reader {
    fn new(reread: &Reread, scheme: Scheme, database: &Database) -> Result<Self> {
        Ok(Self {
            client: reread.template.client(database)?,
            reread: reread.clone(),
            scheme,
        })
    }

    /// One Monedo application serves many merchants, and finds a resource only under its own.
    fn headers_for(&self, event: &RawValue) -> Result<HeaderMap> {
        let mut headers = self.reread.headers.clone();
        if self.scheme == Scheme::Monedo
            && let Some(merchant) = merchant_of(event)?
        {
            headers.insert(MONEDO_MERCHANT, merchant);
        }
        Ok(headers)
    }

    async fn fetch(&self, job: &Job, event: &RawValue) -> Result<Option<Box<RawValue>>, Outcome> {
        let Some(url) = self.reread.url_for(event).map_err(Outcome::give_up)? else {
            return Ok(None);
        };
        let headers = self.headers_for(event).map_err(Outcome::give_up)?;
        let request = self.client.get(url).headers(headers);
        let mut response = request.send().await.map_err(endpoint::unanswered)?;
        let status = response.status();
        if !status.is_success() {
            return Err(endpoint::refused(&response, job.database().now())
                .with_response(status.as_u16(), ""));
        }
        let mut body = Vec::new();
        endpoint::read_past(&mut response, MAX_BODY_BYTES, &mut body)
            .await
            .map_err(endpoint::unanswered)?;
        if body.len() > MAX_BODY_BYTES {
            let reason =
                format!("the resource is longer than {MAX_BODY_BYTES} bytes (MAX_BODY_BYTES)");
            return Err(Outcome::give_up(reason));
        }
        json::foreign("the resource", &body)
            .map(|resource| Some(resource.to_owned()))
            .map_err(Outcome::retry)
    }
}

fn merchant_of(event: &RawValue) -> Result<Option<HeaderValue>> {
    let text = match json::pointer(event, "/merchant_id").map(RawValue::get) {
        None | Some("null" | r#""""#) => return Ok(None),
        Some(text) => text,
    };
    let is_plain =
        |id: &String| id.len() <= MAX_ID_BYTES && id.bytes().all(|it| it.is_ascii_graphic());
    let id = serde_json::from_str(text).ok().filter(is_plain);
    let merchant = id.and_then(|id| HeaderValue::try_from(id).ok()).map(Some);
    merchant.ok_or_else(|| Error::invalid("the event's merchant_id is not an id such as mer_…"))
}

impl Handler for Rereader {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        #[derive(Deserialize)]
        struct Stored {
            event: Box<RawValue>,
        }
        let stored = job.event()?;
        let Stored { event } = stored.data()?;
        let resource = match self.reader_for(stored.event_type()) {
            Some(reader) => match reader.fetch(&job, &event).await {
                Ok(resource) => resource,
                Err(failed) => return Ok(failed),
            },
            None => None,
        };

        let data = Forwarded {
            event: &event,
            resource: resource.as_deref(),
        };
        let mut complete =
            NewEvent::of_any_type(stored.id(), stored.event_type().to_owned(), &data)?;
        complete.request_id = stored.request_id().map(str::to_owned);
        let mut tx = job.database().begin().await?;
        self.outbox.publish(&mut tx, complete).await?;
        Ok(job.complete(tx, Outcome::finish()).await?)
    }
}
