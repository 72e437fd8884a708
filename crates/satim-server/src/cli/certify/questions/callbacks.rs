//! Whether callbacks come, and what they look like.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use jiff::Timestamp;
use satim::callback::Callback;
use satim::{Client, Currency};
use satim_simulator::cards;

use super::listener::{Heard, Listener, Received};
use super::{Finding, Question, not_paid, small_amount};
use crate::cli::certify::replies::Event;
use crate::cli::certify::session::{Session, Stop, describe};
use crate::settings::Gateway;

/// The time left for a second copy of the last callback.
const ECHO: Duration = Duration::from_secs(2);
const HMAC_HEX_LENGTH: usize = 64;

pub(super) async fn run(session: &mut Session<'_>) -> Result<Vec<Finding>, Stop> {
    // Nobody was listening for the order of an earlier run.
    session.record().memory.clear();
    let (listener, socket) = match Listener::open(session) {
        Ok(opened) => opened,
        Err(why) => {
            return Ok(vec![
                Question::Callbacks.unknown(why.to_string()).provisional(),
            ]);
        }
    };
    session
        .person
        .notice(&format!("Listening for callbacks on {}.", listener.address))?;
    tokio::select! {
        findings = pay_and_refund(session, &listener) => findings,
        ended = listener.clone().serve(socket) => Err(anyhow!("cannot listen for callbacks: {ended:?}").into()),
    }
}

async fn pay_and_refund(
    session: &mut Session<'_>,
    listener: &Listener,
) -> Result<Vec<Finding>, Stop> {
    let (question, amount) = (Question::Callbacks, small_amount()?);
    let registration = (session.registration(amount, Some(listener.return_url.clone()))?)
        .callback_url(listener.callback_url.clone());
    let order = match session.try_order("order", amount, &registration).await? {
        Ok(order) => order,
        Err(error) => {
            let reason = format!(
                "An order with a callback address was not registered ({}).",
                describe(&error)
            );
            return Ok(vec![question.unknown(reason).provisional()]);
        }
    };
    let paid = session.pay(&order, cards::ACCEPTED).await?;
    if !paid.is_paid() {
        return Ok(vec![not_paid(question, &paid)]);
    }

    let seconds = session.options.patience.0.as_secs();
    session.person.notice(&format!(
        "Refunding it, and waiting up to {seconds} s for the callbacks."
    ))?;
    wait(session, listener, |heard| !heard.callbacks.is_empty()).await?;
    let refund = async |client: &Client| client.refund(&order.id, amount, Currency::Dzd).await;
    session.once("refund", &order, refund).await?;
    let has_both = |heard: &Heard| places(&heard.callbacks).is_some();
    if wait(session, listener, has_both).await? {
        session.person.pause(ECHO).await?;
    }

    let (callbacks, is_reachable) = {
        let heard = listener.heard();
        (heard.callbacks.clone(), heard.is_reachable)
    };
    if callbacks.is_empty() && !is_reachable {
        let reason = "None came, but neither did your browser, so the address may not lead here. \
                      Check public_url or --public-url.";
        return Ok(vec![question.unknown(reason).provisional()]);
    }
    let received = callbacks
        .iter()
        .map(|it| session.recorder.callback(&it.method, &it.fields));
    let received = received.collect();
    session.note(order.number.as_str(), Event::Callbacks { received });
    if callbacks.is_empty() {
        let reason = format!("None came in {seconds} s after a payment, at an address that works.");
        return Ok(vec![question.answered(false, reason)]);
    }
    Ok(describe_all(&callbacks, session.settings.gateway.as_ref()))
}

/// For at most half of `--patience`.
async fn wait(
    session: &mut Session<'_>,
    listener: &Listener,
    is_enough: impl Fn(&Heard) -> bool,
) -> Result<bool, Stop> {
    let started = Instant::now();
    while !is_enough(&listener.heard()) {
        if started.elapsed() > session.options.patience.0 / 2 {
            return Ok(false);
        }
        session.person.pause(session.pace).await?;
    }
    Ok(true)
}

/// Where the payment's callback and the refund's first stand, if both have come.
fn places(callbacks: &[Received]) -> Option<(usize, usize)> {
    let place = |operation: &str| {
        (callbacks.iter())
            .position(|it| it.fields.get("operation").is_some_and(|it| it == operation))
    };
    place("deposited").zip(place("refunded"))
}

fn describe_all(callbacks: &[Received], account: Option<&Gateway>) -> Vec<Finding> {
    let count = callbacks.len();
    let is_posted = callbacks.iter().any(|it| it.method == "POST");
    let is_repeated = (1..count).any(|n| {
        callbacks[..n]
            .iter()
            .any(|it| it.fields == callbacks[n].fields)
    });
    vec![
        Question::Callbacks.answered(true, format!("{count} came for a payment and its refund.")),
        signature(&callbacks[0], account),
        Question::CallbacksPosted.answered(
            is_posted,
            if is_posted {
                "They came as POST."
            } else {
                "None came as POST."
            },
        ),
        Question::CallbacksRepeated.answered(
            is_repeated,
            if is_repeated {
                "Two were the same."
            } else {
                "No two were the same."
            },
        ),
        match places(callbacks) {
            Some((paid, refunded)) if refunded < paid => {
                Question::CallbacksReordered.answered(true, "The refund's came first.")
            }
            Some(_) => Question::CallbacksReordered.answered(false, "The payment's came first."),
            None => Question::CallbacksReordered
                .unknown("The payment and the refund did not both have one."),
        },
    ]
}

fn signature(callback: &Received, account: Option<&Gateway>) -> Finding {
    let question = Question::CallbacksSigned;
    let Some(checksum) = callback.fields.get("checksum") else {
        return Finding {
            setting: Some("allow_unverified_callbacks = true".to_owned()),
            advice: Some(
                "Remove callback_secrets and callback_public_key, if you have them.".to_owned(),
            ),
            ..question.answered(false, "They have no checksum.")
        };
    };
    let account = account.filter(|it| !it.allow_unverified_callbacks);
    let verifier = account.and_then(|it| it.callback_verifier(Timestamp::now()).ok().flatten());
    let is_verified = (verifier.zip(Callback::from_map(&callback.fields).ok()))
        .is_some_and(|(verifier, callback)| verifier.check(&callback).is_ok());
    if is_verified {
        return question
            .answered(true, "Your settings verify the checksum.")
            .with_value("verified");
    }
    let (kind, setting) = match checksum.len() {
        ..=HMAC_HEX_LENGTH => (
            "an HMAC",
            r#"# callback_secrets = [{ file = "callback-secret" }]"#,
        ),
        _ => (
            "an RSA signature",
            r#"# callback_public_key = { file = "callback-key.pem" }"#,
        ),
    };
    let reason =
        format!("The checksum has the length of {kind}, and your settings do not verify it.");
    Finding {
        setting: Some(setting.to_owned()),
        advice: Some(
            "Ask your bank for its key, and save it in the file that the setting names.".to_owned(),
        ),
        ..question.answered(true, reason).with_value("unverified")
    }
}
