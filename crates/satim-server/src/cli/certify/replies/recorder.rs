//! Takes each reply from the client, and gives it back fit to be saved.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use satim::ClientBuilder;
use serde_json::Value;
use url::form_urlencoded;

use super::Event;
use super::redaction::{REMOVED, Redactor};
use crate::settings::Gateway;

/// The fields of a request whose values we chose, and that name nobody.
const KEPT: [&str; 8] = [
    "amount",
    "currency",
    "description",
    "expectedDepositedAmount",
    "externalRequestId",
    "language",
    "orderNumber",
    "sessionTimeoutSecs",
];
const LOGIN: [&str; 2] = ["userName", "password"];

struct Exchange {
    endpoint: String,
    request: BTreeMap<String, String>,
    http_status: u16,
    body: Vec<u8>,
}

pub(crate) struct Recorder {
    last: Arc<Mutex<Option<Exchange>>>,
    redactor: Redactor,
}

impl Recorder {
    pub(crate) fn new(account: &Gateway) -> Self {
        let secrets = [&account.username, &account.password, &account.terminal_id];
        Self {
            last: Arc::default(),
            redactor: Redactor::new(&secrets.map(|it| it.expose())),
        }
    }

    pub(crate) fn attach(&self, client: ClientBuilder) -> ClientBuilder {
        let last = Arc::clone(&self.last);
        client.witness(move |request, http_status, body| {
            let fields = form_urlencoded::parse(request.body().as_bytes());
            let fields =
                fields
                    .filter(|(name, _)| !LOGIN.contains(&&**name))
                    .map(|(name, value)| {
                        let value = if KEPT.contains(&&*name) {
                            &value
                        } else {
                            REMOVED
                        };
                        (name.to_string(), value.to_owned())
                    });
            *last.lock().unwrap_or_else(PoisonError::into_inner) = Some(Exchange {
                endpoint: request.endpoint().to_string(),
                request: fields.collect(),
                http_status,
                body: body.to_vec(),
            });
        })
    }

    pub(crate) fn forget(&self) {
        self.last_exchange();
    }

    pub(crate) fn take(&mut self) -> Option<Event> {
        let Exchange {
            endpoint,
            request,
            http_status,
            body,
        } = self.last_exchange()?;
        let body = self.redactor.body(&body);
        Some(Event::Call {
            endpoint,
            request,
            http_status,
            body,
        })
    }

    pub(crate) fn callback(&mut self, method: &str, fields: &BTreeMap<String, String>) -> Value {
        self.redactor.callback(method, fields)
    }

    fn last_exchange(&self) -> Option<Exchange> {
        self.last
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
    }
}
