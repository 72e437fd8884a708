//! A merchant's named API keys.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use secrecy::ExposeSecret;

use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::secrets::{self, Refused};
use super::visit::{Visit, form_page};
use crate::service::keys::{self, Key, MAX_KEY_NAME_CHARS, MAX_KEYS, NewKey, Scope};
use crate::text::dates;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/keys.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    keys: Vec<Key>,
    /// The settings file has keys too, which are not listed.
    has_unlisted: bool,
    request: String,
    fault: Option<String>,
    faulty_field: &'a str,
}

#[derive(Template)]
#[template(path = "console/key_made.html")]
struct MadePage<'a> {
    frame: Frame<'a>,
    secret: &'a str,
}

#[derive(Template)]
#[template(path = "console/key_revoke.html")]
struct RevocationPage<'a> {
    frame: Frame<'a>,
    key: Key,
}

pub(super) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    show(&visit, None).await
}

async fn show(visit: &Visit, refused: Option<&Refused>) -> Answer {
    let (frame, service) = (visit.frame(), &visit.console.service);
    let limit = [("limit", &*MAX_KEYS.to_string())];
    let template = ListPage {
        notice: frame.notice(&[("key-revoked", "good"), ("key-exists", "wait")]),
        keys: keys_of(visit).await?,
        has_unlisted: visit.merchant_name == service.name()
            && !service.settings.api_keys.is_empty(),
        request: secrets::new_request(),
        fault: refused.map(|it| frame.t.with(&it.text_key("keys"), &limit)),
        faulty_field: refused.map_or("", |it| &it.cause),
        frame,
    };
    Ok(form_page(refused.is_some(), &template))
}

pub(super) async fn create(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let end = Some(visit.field("expires")).filter(|it| !it.is_empty());
    let Ok(expires_at) = end.map(dates::start).transpose() else {
        return show(&visit, Some(&Refused::because("expires"))).await;
    };
    let new = NewKey {
        request: secrets::request_of(&visit)?,
        name: visit.field("name"),
        scopes: (Scope::ALL.into_iter().filter(|it| is_ticked(&visit, it))).collect(),
        expires_at,
    };
    let service = &visit.console.service;
    match (service.create_key(&visit.merchant_name, new, session.name())).await {
        Ok((_, key)) => {
            let (frame, secret) = (visit.frame(), key.expose_secret());
            Ok(page::render(StatusCode::OK, &MadePage { frame, secret }))
        }
        Err(error) => match Refused::of(error)? {
            refused if refused.cause == "key_exists" => Ok(visit.redirect("/keys?done=key-exists")),
            refused => show(&visit, Some(&refused)).await,
        },
    }
}

pub(super) async fn ask_revoke(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let key = keys_of(&visit).await?.into_iter().find(|key| key.id == id);
    let (frame, key) = (visit.frame(), key.ok_or(Failure::NotFound)?);
    if key.revoked_at.is_some() {
        return Ok(visit.redirect("/keys?done=key-revoked"));
    }
    Ok(page::render(StatusCode::OK, &RevocationPage { frame, key }))
}

pub(super) async fn revoke(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let service = &visit.console.service;
    let revoked = service.revoke_key(&visit.merchant_name, &id, session.name());
    revoked.await?.ok_or(Failure::NotFound)?;
    Ok(visit.redirect("/keys?done=key-revoked"))
}

fn is_ticked(visit: &Visit, scope: &Scope) -> bool {
    !visit.field(&format!("scope-{scope}")).is_empty()
}

/// The merchant is not opened: a key must be revoked even if its settings are broken.
async fn keys_of(visit: &Visit) -> Result<Vec<Key>, Failure> {
    let database = (visit.console.service.database).for_app(&visit.merchant_name)?;
    Ok(keys::list((&database).into()).await?)
}
