use http::HeaderMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Source;
use crate::limits::check_id;
use crate::outbox::Entry;
use crate::signature::HeaderNames;
use crate::{Environment, Error, NewEvent, Outbox, Result, Scheme, event_id, json};

/// The `data` of an event from a source.
#[derive(Serialize)]
pub(super) struct Forwarded<'a> {
    pub(super) event: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) resource: Option<&'a RawValue>,
}

/// The fields that we read. They are loosely typed so that an error can name the wrong one.
#[derive(Deserialize)]
struct Fields {
    #[serde(default)]
    id: Value,
    #[serde(default, rename = "type")]
    event_type: Value,
    livemode: Option<Value>,
}

/// A signed request that holds an event which can be stored.
pub(super) struct Arrival<'a> {
    pub(super) id: String,
    pub(super) event_type: String,
    body: &'a RawValue,
}

impl<'a> Arrival<'a> {
    pub(super) fn parse(
        source: &Source,
        headers: &HeaderMap,
        body: &'a [u8],
        environment: Environment,
    ) -> Result<Self> {
        let body = json::foreign("the body", body)?;
        if !body.get().starts_with('{') {
            return Err(Error::invalid("the body is not a JSON object"));
        }
        let fields: Fields = json::read("the body", body.get())?;
        let id = match source.verifier.scheme {
            Scheme::Monedo => fields.id.as_str(),
            Scheme::StandardWebhooks => {
                let id = headers.get(HeaderNames::of(headers).id);
                id.and_then(|id| id.to_str().ok())
            }
        };
        let id = required("event's id", id)?;
        let event_type = match &source.type_pointer {
            None => required("event's type", fields.event_type.as_str()).map_err(|error| {
                Error::invalid(format_args!(
                    "{error} (if it is not in the field \"type\", give the source a type_pointer)"
                ))
            })?,
            Some(pointer) => {
                let found = json::pointer(body, pointer);
                let text = found.and_then(|it| serde_json::from_str::<String>(it.get()).ok());
                required(&format!("event's type at {pointer}"), text.as_deref())?
            }
        };
        match fields.livemode {
            None => {}
            Some(Value::Bool(live)) if live == (environment == Environment::Live) => {}
            Some(Value::Bool(live)) => {
                return Err(Error::invalid(format_args!(
                    "the event's livemode is {live}, but this is the {environment} environment"
                )));
            }
            Some(_) => {
                return Err(Error::invalid(
                    "the event's livemode is neither true nor false",
                ));
            }
        }
        Ok(Self {
            id,
            event_type,
            body,
        })
    }

    /// With no re-read to wait for, the event is published by the very commit that accepts it.
    pub(super) fn entry(
        &self,
        source: &Source,
        outbox: &Outbox,
        request_id: &str,
    ) -> Result<Entry> {
        let database = outbox.database();
        let scope = database.scope();
        let id = event_id(&[
            scope.app(),
            scope.environment().as_str(),
            &source.name,
            &self.id,
        ]);
        let event_type = format!("{}.{}", source.name, self.event_type);
        let mut event = NewEvent::of_any_type(
            &id,
            event_type,
            &Forwarded {
                event: self.body,
                resource: None,
            },
        )?;
        event.request_id = Some(request_id.to_owned());
        let entry = match &source.reread {
            Some(reread) if reread.filter.matches(&self.event_type) => {
                Entry::new(event, vec![super::reread_kind(source).name], database).unlisted()
            }
            _ => outbox.address(event),
        };
        Ok(entry.received_from(&source.name, &self.id))
    }
}

fn required(what: &str, text: Option<&str>) -> Result<String> {
    let text = text
        .ok_or_else(|| Error::invalid(format_args!("the {what} is missing, or is not a text")))?;
    check_id(what, text)?;
    Ok(text.to_owned())
}
