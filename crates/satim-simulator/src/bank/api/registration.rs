use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::Timestamp;
use rand::RngExt;
use rand::distr::{Alphanumeric, SampleString};
use serde_json::Value;
use url::Url;

use super::Request;
use super::dispatch::{ACCESS_DENIED, BAD_AMOUNT};
use crate::Endpoint;
use crate::bank::Gateway;
use crate::bank::api::Form;
use crate::bank::clock::later;
use crate::bank::language::Language;
use crate::bank::ledger::{Key, Terms};
use crate::bank::money::Refusal;
use crate::bank::timers::Timer;

/// From SATIM's least amount, 50 dinars, to the platform's twelve digits.
const AMOUNTS: RangeInclusive<u64> = 5000..=999_999_999_999;
const DEFAULT_SESSION_SECS: u32 = 1200;
const ORDER_ID_LENGTH: usize = 20;
const MAX_PLATFORM_ORDER_NUMBER: usize = 32;

const BAD_NUMBER: Refusal = Refusal(1, "Order number is invalid");
const BAD_PARAMS: Refusal = Refusal(5, "jsonParams is invalid");
const BAD_SESSION: Refusal = Refusal(5, "sessionTimeoutSecs is invalid");
const BAD_URL: Refusal = Refusal(4, "URL is invalid");
const BAD_LANGUAGE: Refusal = Refusal(5, "Language is invalid");

impl Gateway {
    pub(super) fn register(&mut self, request: &Request) -> Result<Key, Refusal> {
        let terms = terms(request, self.now)?;
        if self.switches.strict_fields {
            let login = self.logins.find(&terms.login).map_err(|_| ACCESS_DENIED)?;
            check_portal_rules(&request.form, &terms, &login.terminal_id)?;
        }
        if self.switches.whole_dinars_only && !terms.amount.is_multiple_of(100) {
            return Err(BAD_AMOUNT);
        }
        if self.switches.honour_external_request_id
            && let Some(first) = terms
                .request_id
                .as_ref()
                .and_then(|id| self.ledger.by_request_id(&terms.login, id))
        {
            return Ok(first);
        }
        if self.ledger.by_number(&terms.login, &terms.number).is_some() {
            return Err(Refusal(
                1,
                "Order number is duplicated, order with given order number is processed already",
            ));
        }
        let id = self.unused_id();
        let approval_code = self.random.random_range(0..1_000_000);
        let expires_at = terms.expires_at;
        let key = self.ledger.insert(id, approval_code, terms);
        self.schedule(expires_at, Timer::ClosePage(key));
        Ok(key)
    }

    /// A seed repeats the ids of the orders that an earlier run has left.
    fn unused_id(&mut self) -> String {
        loop {
            let id = Alphanumeric.sample_string(&mut self.random, ORDER_ID_LENGTH);
            if self.ledger.by_id(&id).is_none() {
                return id;
            }
        }
    }
}

/// Reads a registration as leniently as the platform does at other banks.
fn terms(request: &Request, now: Timestamp) -> Result<Terms, Refusal> {
    let Request {
        endpoint,
        form,
        origin,
    } = request;
    let number = form
        .get("orderNumber")
        .ok_or(Refusal(4, "Order number is not specified"))?;
    if number.len() > MAX_PLATFORM_ORDER_NUMBER {
        return Err(BAD_NUMBER);
    }
    let amount = form
        .get("amount")
        .ok_or(Refusal(4, "Amount is not specified"))?;
    let session = form
        .get("sessionTimeoutSecs")
        .map_or(Ok(DEFAULT_SESSION_SECS), str::parse);
    let session = Duration::from_secs(session.map_err(|_| BAD_SESSION)?.into());
    Ok(Terms {
        login: request.login().to_owned(),
        number: number.to_owned(),
        amount: amount
            .parse()
            .ok()
            .filter(|amount| AMOUNTS.contains(amount))
            .ok_or(BAD_AMOUNT)?,
        currency: match form.get("currency") {
            None | Some("012" | "12") => "012",
            Some("840") => "840",
            Some("978") => "978",
            Some(_) => return Err(Refusal(3, "Unknown currency")),
        }
        .to_owned(),
        language: form
            .get("language")
            .map_or(Some(Language::default()), Language::parse)
            .ok_or(BAD_LANGUAGE)?,
        pre_auth: *endpoint == Endpoint::RegisterPreAuth,
        description: form.get("description").unwrap_or_default().to_owned(),
        params: params(form.get("jsonParams").unwrap_or("{}"))?,
        return_url: web_url(form.get("returnUrl"))?
            .ok_or(Refusal(4, "Return URL is not specified"))?,
        fail_url: web_url(form.get("failUrl"))?,
        callback_url: web_url(form.get("dynamicCallbackUrl"))?,
        request_id: form.get("externalRequestId").map(str::to_owned),
        origin: origin.clone(),
        registered_at: now,
        expires_at: later(now, session),
    })
}

fn web_url(text: Option<&str>) -> Result<Option<Url>, Refusal> {
    let parse = |text| {
        Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
    };
    text.map(|text| parse(text).ok_or(BAD_URL)).transpose()
}

fn params(json: &str) -> Result<BTreeMap<String, String>, Refusal> {
    let params: BTreeMap<String, Value> = serde_json::from_str(json).map_err(|_| BAD_PARAMS)?;
    params
        .into_iter()
        .map(|(name, value)| match value {
            Value::String(text) => Ok((name, text)),
            Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
            _ => Err(BAD_PARAMS),
        })
        .collect()
}

/// The mandatory fields and the lengths that SATIM's portal states.
fn check_portal_rules(form: &Form, terms: &Terms, terminal_id: &str) -> Result<(), Refusal> {
    let fits = |name, most| {
        form.get(name)
            .is_none_or(|value| value.chars().count() <= most)
    };
    let param = |name| terms.params.get(name).filter(|value| !value.is_empty());
    let session = terms
        .expires_at
        .duration_since(terms.registered_at)
        .as_secs();
    let rules = [
        (
            form.get("currency").is_some(),
            Refusal(4, "Currency is not specified"),
        ),
        (
            form.get("language").is_some(),
            Refusal(4, "Language is not specified"),
        ),
        (
            param("force_terminal_id").is_some(),
            Refusal(4, "force_terminal_id is not specified"),
        ),
        (param("udf1").is_some(), Refusal(4, "udf1 is not specified")),
        (
            param("force_terminal_id").is_some_and(|terminal| terminal == terminal_id),
            ACCESS_DENIED,
        ),
        (fits("orderNumber", 10), BAD_NUMBER),
        (
            terms
                .number
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric()),
            BAD_NUMBER,
        ),
        (fits("returnUrl", 512) && fits("failUrl", 512), BAD_URL),
        (
            fits("description", 512),
            Refusal(5, "Description is too long"),
        ),
        (fits("jsonParams", 1024), BAD_PARAMS),
        (
            terms
                .params
                .values()
                .all(|value| value.chars().count() <= 20),
            BAD_PARAMS,
        ),
        ((600..=86_400).contains(&session), BAD_SESSION),
    ];
    rules
        .into_iter()
        .try_for_each(|(kept, refusal)| kept.then_some(()).ok_or(refusal))
}
