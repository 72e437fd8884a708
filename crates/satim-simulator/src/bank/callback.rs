use std::collections::BTreeMap;
use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use serde::Serialize;
use sha2::Sha256;
use url::{Host, Url};

use super::Gateway;
use super::clock::later;
use super::ledger::Key;
use super::timers::Timer;
use crate::{CallbackMode, Error};

const MAX_TRIES: usize = 3;
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// A notice from the gateway to the shop. Only an order with a callback URL has any.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Callback {
    /// Its position among all callbacks, from 0.
    pub id: usize,
    /// The order it is about.
    pub order_id: String,
    /// `approved`, `deposited`, `reversed`, `refunded` or `declinedByTimeout`.
    pub operation: &'static str,
    /// The shop's URL, as it was given.
    pub url: Url,
    /// Its fields and their checksum, form-encoded: the query of a GET, or the body of a POST.
    pub query: String,
    /// Where it stands.
    pub delivery: Delivery,
    /// The HTTP status of each try; `None` if there was no answer.
    pub tries: Vec<Option<u16>>,
}

/// Where a callback stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Delivery {
    /// It waits for its first try or its next. With no socket, it stays so.
    Pending,
    /// The shop answered HTTP 200.
    Delivered,
    /// Three tries got no HTTP 200.
    GivenUp,
    /// [`CallbackMode`] dropped it, or is keeping it back.
    Withheld,
    /// Its host is not loopback, and [`remote_callbacks`](crate::Switches::remote_callbacks) is off.
    RemoteHost,
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Approved,
    Deposited,
    Reversed,
    Refunded,
    DeclinedByTimeout,
}

impl Operation {
    fn name(self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::Deposited => "deposited",
            Self::Reversed => "reversed",
            Self::Refunded => "refunded",
            Self::DeclinedByTimeout => "declinedByTimeout",
        }
    }
}

#[derive(Default)]
pub(crate) struct Callbacks {
    pub(crate) all: Vec<Callback>,
    /// What the courier has to send: the ids in each list one after another, the lists at once.
    pub(crate) due: Vec<Vec<usize>>,
}

impl Gateway {
    /// Makes the callback for a change to an order.
    pub(crate) fn announce(&mut self, key: Key, operation: Operation, succeeded: bool) {
        let entry = &mut self.ledger[key];
        let Some(url) = entry
            .terms
            .callback_url
            .as_ref()
            .or(self.switches.callback_url.as_ref())
        else {
            return;
        };
        // The shop cannot tell its own query fields from ours, so they are signed too.
        let mut fields: BTreeMap<_, _> = url.query_pairs().into_owned().collect();
        fields.extend(
            [
                ("mdOrder", entry.id.as_str()),
                ("orderNumber", &entry.terms.number),
                ("operation", operation.name()),
                ("status", if succeeded { "1" } else { "0" }),
            ]
            .map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        let login = self.logins.find(&entry.terms.login).ok();
        let secret = login.and_then(|it| it.callback_secret.as_ref());
        if let Some(secret) = secret.or(self.switches.callback_secret.as_ref()) {
            fields.insert("checksum".to_owned(), checksum(secret, &fields));
        }
        let id = self.callbacks.all.len();
        self.callbacks.all.push(Callback {
            id,
            order_id: entry.id.clone(),
            operation: operation.name(),
            url: url.clone(),
            query: form_urlencoded::Serializer::new(String::new())
                .extend_pairs(fields)
                .finish(),
            delivery: Delivery::Withheld,
            tries: Vec::new(),
        });

        let mut ids = match self.switches.callbacks {
            CallbackMode::Drop => return,
            CallbackMode::Reorder if entry.late_callback.is_none() => {
                entry.late_callback = Some(id);
                return;
            }
            CallbackMode::Send | CallbackMode::Reorder => vec![id],
            CallbackMode::Repeat => vec![id, id],
        };
        ids.extend(entry.late_callback.take());
        self.queue_callbacks(ids);
    }

    pub(crate) fn send_callbacks(&mut self, ids: &[usize]) -> Result<(), Error> {
        if let Some(&unknown) = ids.iter().find(|&&id| id >= self.callbacks.all.len()) {
            return Err(Error::UnknownCallback(unknown));
        }
        self.queue_callbacks(ids.to_vec());
        Ok(())
    }

    pub(crate) fn queue_callbacks(&mut self, mut ids: Vec<usize>) {
        ids.retain(|&id| {
            let callback = &mut self.callbacks.all[id];
            let allowed = self.switches.remote_callbacks || is_loopback(&callback.url);
            callback.delivery = if allowed {
                Delivery::Pending
            } else {
                Delivery::RemoteHost
            };
            allowed
        });
        self.callbacks.due.push(ids);
        self.courier.notify_one();
    }

    pub(crate) fn record_try(&mut self, id: usize, status: Option<u16>) {
        let callback = &mut self.callbacks.all[id];
        callback.tries.push(status);
        if callback.tries.contains(&Some(200)) {
            callback.delivery = Delivery::Delivered;
        } else if callback.tries.len() >= MAX_TRIES {
            callback.delivery = Delivery::GivenUp;
        } else {
            self.schedule(later(self.now, RETRY_AFTER), Timer::RetryCallback(id));
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// HMAC-SHA256 of `name;value;` for each field, sorted by name.
fn checksum(secret: &str, fields: &BTreeMap<String, String>) -> String {
    let mut mac =
        Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
    for (name, value) in fields {
        mac.update(format!("{name};{value};").as_bytes());
    }
    hex::encode_upper(mac.finalize().into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_matches_the_platforms_published_example() {
        let fields = [
            ("status", "1"),
            ("orderNumber", "2003"),
            ("operation", "approved"),
            ("mdOrder", "06cf5599-3f17-7c86-bdbc-bd7d00a8b38b"),
        ];
        let fields = fields
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .into();
        assert_eq!(
            checksum("ooc7slpvc61k7sf7ma7p4hrefr", &fields),
            "EAF2FB72CAB99FD5067F4BA493DD84F4D79C1589FDE8ED29622F0F07215AA972"
        );
    }
}
