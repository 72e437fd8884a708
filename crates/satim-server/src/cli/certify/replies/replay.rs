//! Plays the steps of a file on a simulator that has no socket.

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;
use axum::http::Request;
use axum::http::header::CONTENT_TYPE;
use axum::{Router, body};
use satim::MAX_REPLY_BYTES;
use satim_simulator::{Endpoint, PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};
use serde_json::{Value, json};
use tower::ServiceExt;
use url::form_urlencoded;

use super::differences::{Difference, Differences};
use super::redaction::Redactor;
use super::{Body, Event, Step};

/// Nothing is ever sent to it.
const SHOP: &str = "https://shop.invalid/";

pub(super) struct Replay {
    simulator: Simulator,
    router: Router,
    redactor: Redactor,
    /// The simulator's id for each order number.
    ids: HashMap<String, String>,
}

impl Replay {
    pub(super) fn new() -> Self {
        let simulator = Simulator::builder().without_socket();
        Self {
            router: simulator.router(),
            simulator,
            redactor: Redactor::new(&[]),
            ids: HashMap::new(),
        }
    }

    pub(super) async fn play(
        &mut self,
        Step { order, event, .. }: &Step,
    ) -> anyhow::Result<Vec<Difference>> {
        let id = self
            .ids
            .get(order)
            .cloned()
            .unwrap_or_else(|| "unknown".to_owned());
        let simulator = self.simulator.clone();
        let mut differences = Differences {
            at: "card page".to_owned(),
            found: Vec::new(),
        };
        match event {
            Event::Call {
                endpoint,
                request,
                http_status,
                body,
            } => {
                let (our_status, our_body) = self.call(endpoint, request, order, &id).await?;
                differences.at.clone_from(endpoint);
                if *http_status != our_status {
                    differences.add(
                        "",
                        "http_status",
                        format!("HTTP {http_status}"),
                        format!("HTTP {our_status}"),
                    );
                }
                differences.of_bodies(body, &our_body);
            }
            Event::Card { index } => {
                let card = cards::ALL
                    .get(*index)
                    .context("there is no such test card")?;
                if simulator.pay(&id, card.number).is_err() {
                    differences.add("", "behaviour", "it took a card", "it is closed");
                }
            }
            Event::PageClosed => {
                if simulator.pay(&id, cards::ACCEPTED).is_ok() {
                    differences.add("", "behaviour", "it was closed", "it takes a card");
                }
            }
            // If the simulator refuses one of these, the read that follows shows it.
            Event::Cancelled => drop(simulator.cancel(&id)),
            Event::TimedOut => drop(simulator.time_out(&id)),
            Event::Refunded { centimes } => drop(simulator.refund(&id, centimes.unwrap_or(0))),
            Event::Reversed => drop(simulator.reverse(&id)),
            // Moving the clock would end the other orders too.
            Event::Waited { seconds } => {
                let deadline = simulator.switches().reverse_unacknowledged_after;
                let is_late = deadline
                    .is_some_and(|it| seconds.is_none_or(|seconds| seconds >= it.as_secs()));
                if is_late && simulator.order(&id).is_some_and(|it| !it.acknowledged) {
                    drop(simulator.reverse(&id));
                }
            }
            Event::Callbacks { received } => {
                differences.at = "callbacks".to_owned();
                let ours = self.callbacks(&id);
                if received.len() != ours.len() {
                    differences.add("count", "value", received.len(), ours.len());
                }
                for (theirs, ours) in received.iter().zip(&ours) {
                    differences.of_values("", theirs, ours);
                }
            }
        }
        Ok(differences.found)
    }

    async fn call(
        &mut self,
        endpoint: &str,
        request: &BTreeMap<String, String>,
        order: &str,
        id: &str,
    ) -> anyhow::Result<(u16, Body)> {
        let endpoint = Endpoint::ALL.iter().find(|it| it.path() == endpoint);
        let endpoint = endpoint.context("the gateway has no such call")?;
        let parameters = json!({"force_terminal_id": TERMINAL_ID, "udf1": order}).to_string();
        let fields = request.iter().map(|(name, value)| {
            let value = match name.as_str() {
                "orderId" | "mdOrder" => id,
                "returnUrl" | "failUrl" | "dynamicCallbackUrl" => SHOP,
                "jsonParams" => &parameters,
                _ => value,
            };
            (name.as_str(), value)
        });
        let form = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("userName", USERNAME), ("password", PASSWORD)])
            .extend_pairs(fields)
            .finish();
        let request = Request::post(format!("{}/{endpoint}", self.simulator.base_url()))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(body::Body::from(form))?;
        let (head, reply) = self.router.clone().oneshot(request).await?.into_parts();
        let reply = body::to_bytes(reply, MAX_REPLY_BYTES).await?;
        let json: Value = serde_json::from_slice(&reply).unwrap_or_default();
        if let Some(id) = json["orderId"].as_str() {
            self.ids.insert(order.to_owned(), id.to_owned());
        }
        Ok((head.status.as_u16(), self.redactor.body(&reply)))
    }

    fn callbacks(&mut self, id: &str) -> Vec<Value> {
        let method = if self.simulator.switches().post_callbacks {
            "POST"
        } else {
            "GET"
        };
        let callbacks = self
            .simulator
            .callbacks()
            .into_iter()
            .filter(|it| it.order_id == id);
        let redacted = callbacks.map(|it| {
            let fields = form_urlencoded::parse(it.query.as_bytes())
                .into_owned()
                .collect();
            self.redactor.callback(method, &fields)
        });
        redacted.collect()
    }
}
