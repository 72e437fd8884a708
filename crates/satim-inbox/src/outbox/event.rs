use std::fmt;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::limits::check_id;
use crate::{Error, Result, Row, Scope, json};

/// Derives an event's id from what it reports, so that the same fact has the same id even after a
/// restore (J5).
///
/// ```
/// use satim_inbox::event_id;
///
/// assert_eq!(event_id(&["order-7", "shipped"]), event_id(&["order-7", "shipped"]));
/// assert_ne!(event_id(&["order-7", "shipped"]), event_id(&["order-", "7shipped"]));
/// ```
pub fn event_id(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    format!("evt_{}", hex::encode(&hash.finalize()[..16]))
}

/// An event to [publish](crate::Outbox::publish).
#[derive(Clone)]
pub struct NewEvent {
    pub(super) id: String,
    pub(super) event_type: String,
    pub(super) subject: Option<String>,
    pub(crate) request_id: Option<String>,
    data: Box<RawValue>,
}

impl NewEvent {
    /// Fails if the id or type is empty or too long, if the id cannot go in a header, or if
    /// `data` is not JSON. See [`event_id`].
    pub fn new(id: &str, event_type: &str, data: &impl Serialize) -> Result<Self> {
        check_id("event's type", event_type)?;
        Self::of_any_type(id, event_type.to_owned(), data)
    }

    /// For a source's events, whose type was checked before it gained its prefix.
    pub(crate) fn of_any_type(id: &str, event_type: String, data: &impl Serialize) -> Result<Self> {
        check_id("event's id", id)?;
        // Standard Webhooks joins the id, the time and the body with dots before signing.
        if !id
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b'.')
        {
            return Err(Error::invalid(
                "the event's id must be ASCII, with no space or '.'",
            ));
        }
        let data = serde_json::value::to_raw_value(data)
            .map_err(|error| Error::invalid(error).context("the event's data is not JSON"))?;
        Ok(Self {
            id: id.to_owned(),
            event_type,
            subject: None,
            request_id: None,
            data,
        })
    }

    /// Names what the event is about, such as a payment's id, for its
    /// [timeline](crate::Outbox::timeline). An event with a subject is never pruned.
    #[must_use]
    pub fn subject(self, subject: &str) -> Self {
        Self {
            subject: Some(subject.to_owned()),
            ..self
        }
    }

    pub(super) fn body(&self, scope: &Scope, timestamp: Timestamp) -> String {
        let (id, event_type) = (
            serde_json::Value::from(&*self.id),
            serde_json::Value::from(&*self.event_type),
        );
        format!(
            r#"{{"id":{id},"type":{event_type},"timestamp":"{timestamp}","merchant":"{}","data":{}}}"#,
            // An app's name needs no escaping.
            scope.app(),
            self.data
        )
    }
}

/// A stored event. It serializes as its [`body`](Self::body).
#[derive(Clone)]
pub struct Event {
    id: String,
    event_type: String,
    timestamp: Timestamp,
    request_id: Option<String>,
    body: String,
}

impl Event {
    /// What [`read`](Self::read) needs, each under its name with the prefix `event_`.
    pub(crate) const COLUMNS: [&str; 5] = ["id", "type", "created_at", "request_id", "body"];

    pub(super) fn select_list() -> String {
        Self::COLUMNS
            .map(|column| format!("{column} AS event_{column}"))
            .join(", ")
    }

    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("event_id")?,
            event_type: row.get("event_type")?,
            timestamp: row.get("event_created_at")?,
            request_id: row.get("event_request_id")?,
            body: row.get("event_body")?,
        })
    }

    /// Its id, the same on every delivery.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its type, such as `payment.paid`.
    pub fn event_type(&self) -> &str {
        &self.event_type
    }

    /// When it was stored.
    pub fn timestamp(&self) -> Timestamp {
        self.timestamp
    }

    /// The JSON that webhooks receive: `{"id", "type", "timestamp", "merchant", "data"}`.
    /// The merchant is the app's name. Events that an earlier release stored do not have it.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// The body's `data`. Fails if it is not a `T`.
    pub fn data<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Body<T> {
            data: T,
        }
        json::read("the event", &self.body).map(|body: Body<T>| body.data)
    }

    pub(crate) fn request_id(&self) -> Option<&str> {
        self.request_id.as_deref()
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body: &RawValue =
            serde_json::from_str(&self.body).map_err(serde::ser::Error::custom)?;
        body.serialize(serializer)
    }
}

// Neither shows its data, which may be personal.
impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Event")
            .field(&self.id)
            .field(&self.event_type)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for NewEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NewEvent")
            .field(&self.id)
            .field(&self.event_type)
            .finish_non_exhaustive()
    }
}
