//! The addresses that a merchant's events are delivered to, and their secrets.

use std::time::Duration;

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use satim_payments::EventType;
use secrecy::{ExposeSecret, SecretString};

use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::jobs::failing_webhooks;
use super::secrets::{self, Refused};
use super::visit::{Visit, form_page};
use crate::service::webhooks::{DEFAULT_OVERLAP, NewWebhook, WebhookOrigin, WebhookView, Webhooks};
use crate::settings::merchant::MAX_WEBHOOKS;
use crate::web::page;

const OVERLAPS_IN_HOURS: [u64; 4] = [0, 1, 24, 168];
const NOTICES: [(&str, &str); 3] = [
    ("webhook-removed", "good"),
    ("webhook-exists", "wait"),
    ("webhook-rotated", "wait"),
];

#[derive(Template)]
#[template(path = "console/webhooks.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    /// Each with the time since which it has been failing.
    webhooks: Vec<(WebhookView, Option<Timestamp>)>,
    can_add: bool,
    request: String,
    refused: Option<&'a Refused>,
}

#[derive(Template)]
#[template(path = "console/webhook_secret.html")]
struct SecretPage<'a> {
    frame: Frame<'a>,
    webhook: WebhookView,
    secret: &'a str,
}

#[derive(Template)]
#[template(path = "console/webhook_change.html")]
struct ChangePage<'a> {
    frame: Frame<'a>,
    /// `rotate` or `remove`.
    change: &'static str,
    webhook: WebhookView,
    refused: Option<&'a Refused>,
}

pub(super) async fn list(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    show(&visit, &session, None).await
}

async fn show(visit: &Visit, session: &Session, refused: Option<&Refused>) -> Answer {
    let (frame, failing) = (visit.frame(), failing_webhooks(visit.merchant()?).await?);
    let webhooks = webhooks_of(visit, session)?.list().await?.into_iter();
    let with_health = |it: WebhookView| {
        let since = failing.get(it.id.as_str()).copied();
        (it, since)
    };
    let template = ListPage {
        notice: frame.notice(&NOTICES),
        frame,
        webhooks: webhooks.map(with_health).collect(),
        can_add: visit.console.service.vault.has_key(),
        request: secrets::new_request(),
        refused,
    };
    Ok(form_page(refused.is_some(), &template))
}

pub(super) async fn add(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let ticked = EventType::ALL.iter().filter(|it| is_ticked(&visit, it));
    let ticked = Vec::from_iter(ticked.map(|it| it.as_str().to_owned()));
    let new = NewWebhook {
        request: secrets::request_of(&visit)?,
        url: visit.field("url"),
        events: Some(ticked).filter(|it| !it.is_empty()),
    };
    match webhooks_of(&visit, &session)?.add(new).await {
        Ok(added) => Ok(show_secret(&visit, added)),
        Err(error) => match Refused::of(error)? {
            it if it.cause == "webhook_exists" => {
                Ok(visit.redirect("/webhooks?done=webhook-exists"))
            }
            refused => show(&visit, &session, Some(&refused)).await,
        },
    }
}

pub(super) async fn ask_rotate(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &session, &id, "rotate", None).await
}

pub(super) async fn rotate(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let hours = visit
        .parsed("hours")?
        .filter(|it| OVERLAPS_IN_HOURS.contains(it));
    let overlap = Duration::from_hours(hours.ok_or(Failure::UnreadableForm)?);
    let webhooks = webhooks_of(&visit, &session)?;
    match (webhooks.rotate(&id, overlap, Some(visit.field("version")))).await {
        Ok(rotated) => Ok(show_secret(&visit, rotated.ok_or(Failure::NotFound)?)),
        Err(error) => match Refused::of(error)? {
            it if it.cause == "webhook_rotated" => {
                Ok(visit.redirect("/webhooks?done=webhook-rotated"))
            }
            refused => ask(&visit, &session, &id, "rotate", Some(&refused)).await,
        },
    }
}

pub(super) async fn ask_remove(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &session, &id, "remove", None).await
}

pub(super) async fn remove(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    match webhooks_of(&visit, &session)?.remove(&id).await {
        Ok(true) => Ok(visit.redirect("/webhooks?done=webhook-removed")),
        Ok(false) => Err(Failure::NotFound),
        Err(error) => ask(&visit, &session, &id, "remove", Some(&Refused::of(error)?)).await,
    }
}

async fn ask(
    visit: &Visit,
    session: &Session,
    id: &str,
    change: &'static str,
    refused: Option<&Refused>,
) -> Answer {
    let mut webhooks = webhooks_of(visit, session)?.list().await?.into_iter();
    let webhook = webhooks.find(|it| it.id == id && it.can_change());
    let template = ChangePage {
        frame: visit.frame(),
        change,
        webhook: webhook.ok_or(Failure::NotFound)?,
        refused,
    };
    Ok(form_page(refused.is_some(), &template))
}

fn show_secret(visit: &Visit, (webhook, secret): (WebhookView, SecretString)) -> Response {
    let template = SecretPage {
        frame: visit.frame(),
        webhook,
        secret: secret.expose_secret(),
    };
    page::render(StatusCode::OK, &template)
}

fn webhooks_of<'a>(visit: &'a Visit, session: &'a Session) -> Result<Webhooks<'a>, Failure> {
    let service = &visit.console.service;
    Ok(Webhooks::new(service, visit.merchant()?, session.name()))
}

fn is_ticked(visit: &Visit, event: &EventType) -> bool {
    !visit.field(event.as_str()).is_empty()
}

fn explain(frame: &Frame, refused: &Refused) -> String {
    let limit = [("limit", &*MAX_WEBHOOKS.to_string())];
    frame.t.with(&refused.text_key("webhooks"), &limit)
}
