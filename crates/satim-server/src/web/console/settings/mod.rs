//! A merchant's settings, and the form that adds one.
//!
//! The form makes the same document as a merchant's file, and the service validates both alike.

mod checks;
mod draft;
mod fields;
mod form;
mod mistake;
pub(super) mod new;
mod wording;

use askama::Template;
use axum::Extension;

use self::checks::Checks;
use self::draft::Draft;
use self::form::Form;
use self::mistake::Mistake;
use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::{Visit, form_page};
use crate::service::merchants::{Edition, Record};
use crate::settings::merchant::Document;

const NOTICES: [(&str, &str); 6] = [
    ("merchant-added", "good"),
    ("merchant-saved", "good"),
    ("merchant-unchanged", "open"),
    ("merchant-checked", "open"),
    ("merchant-unchecked", "wait"),
    ("check-too-soon", "wait"),
];

#[derive(Template)]
#[template(path = "console/settings.html")]
struct SettingsPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    /// Why the merchant cannot be opened, in English.
    obstacle: Option<String>,
    checks: Option<Checks>,
    /// None for the home merchant.
    form: Option<Form<'a>>,
}

struct Stored {
    revision: i64,
    document: Document,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    if is_home(&visit) {
        return page(&visit, None, false).await;
    }
    let stored = Stored::read(&visit, &visit.merchant_name).await?;
    let form = Form::new(&visit, &stored.document, None, Some(stored.revision));
    page(&visit, Some(form), false).await
}

pub(super) async fn save(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    if is_home(&visit) {
        return Ok(visit.redirect("/settings"));
    }
    let (service, name) = (&visit.console.service, &visit.merchant_name);
    let seen = visit.parsed("revision")?.ok_or(Failure::UnreadableForm)?;
    let stored = Stored::read(&visit, name).await?;
    let mut draft = Draft::new(&visit, &stored.document);
    // The second of two clicks is stale, and has nothing left to do.
    if draft.mistakes.is_empty() && draft.is(&stored.document) && seen != stored.revision {
        return Ok(visit.redirect("/settings?done=merchant-unchanged"));
    }
    if seen != stored.revision {
        draft.mistakes = vec![Mistake::new("", "stale")];
    }
    if draft.mistakes.is_empty() {
        let (document, edition) = (draft.document.clone(), Edition::Since(seen));
        match (service.apply_merchant(name, document, edition, session.name())).await {
            Ok(_) => {
                let done = match ask_gateway(&visit, name, &session).await {
                    Ok(true) => "merchant-saved",
                    _ => "merchant-unchecked",
                };
                return Ok(visit.redirect(&format!("/settings?done={done}")));
            }
            Err(error) => draft.mistakes = Mistake::all_of(error)?,
        }
    }
    let form = Form::new(&visit, &stored.document, Some(&draft), Some(seen));
    page(&visit, Some(form), true).await
}

pub(super) async fn check(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    // The page says why there is nothing to check.
    if visit.payments().is_err() {
        return Ok(visit.redirect("/settings"));
    }
    let done = match ask_gateway(&visit, &visit.merchant_name, &session).await? {
        true => "merchant-checked",
        false => "check-too-soon",
    };
    Ok(visit.redirect(&format!("/settings?done={done}")))
}

/// With the merchant's settings as they are now. False if it has been checked too often.
async fn ask_gateway(visit: &Visit, name: &str, session: &Session) -> Result<bool, Failure> {
    let service = &visit.console.service;
    let merchant = service.merchant(name).await?.ok_or(Failure::NotFound)?;
    if visit.console.allowances.of(name).checks.check().is_err() {
        return Ok(false);
    }
    service.check_gateway(&merchant, session.name()).await?;
    Ok(true)
}

fn is_home(visit: &Visit) -> bool {
    visit.merchant_name == visit.console.service.name()
}

async fn page(visit: &Visit, form: Option<Form<'_>>, is_refused: bool) -> Answer {
    let frame = visit.frame();
    let obstacle = match visit.merchant() {
        Ok(_) => None,
        Err(_) => obstacle(visit).await,
    };
    let page = SettingsPage {
        notice: frame.notice(&NOTICES).filter(|_| !is_refused),
        frame,
        obstacle,
        checks: Checks::read(visit).await?,
        form,
    };
    Ok(form_page(is_refused, &page))
}

/// Only a fault of its own settings is spelled out. Any other cause is the host's, and is in the log.
async fn obstacle(visit: &Visit) -> Option<String> {
    let opened = visit.console.service.merchant(&visit.merchant_name).await;
    let fault = opened.err()?.downcast::<crate::settings::merchant::Fault>();
    Some(fault.map(|it| it.to_string()).unwrap_or_default())
}

impl Stored {
    async fn read(visit: &Visit, name: &str) -> Result<Self, Failure> {
        let service = &visit.console.service;
        // Read first, so that a change made meanwhile makes the form stale.
        let record = Record::read((&service.database.for_app(name)?).into()).await?;
        let record = record.filter(|it| it.service == service.name());
        let revision = record.ok_or(Failure::NotFound)?.edition();
        let document = match service.document(name).await {
            Ok(document) => document,
            Err(error) if error.is::<satim_inbox::Error>() => return Err(error.into()),
            // Settings that cannot be read are mended by typing them again.
            Err(_) => Document::default(),
        };
        Ok(Self { revision, document })
    }
}
