//! Adding a merchant.

use askama::Template;
use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};
use toml::Table;

use super::draft::Draft;
use super::fields::{Kind, NAME, WEBHOOK_SECRET, WEBHOOK_URL};
use super::form::Form;
use super::mistake::Mistake;
use super::{Stored, ask_gateway};
use crate::service::merchants::Edition;
use crate::settings::merchant::Document;
use crate::web::console::access::Session;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

const FIRST_WEBHOOK: &str = "shop";

#[derive(Template)]
#[template(path = "console/merchant_new.html")]
struct NewPage<'a> {
    frame: Frame<'a>,
    /// None without a key to encrypt what would be typed.
    form: Option<Form<'a>>,
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    Ok(page(&visit, None))
}

pub(in crate::web::console) async fn add(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let (service, name) = (&visit.console.service, visit.field(NAME));
    let mut draft = Draft::new(&visit, &Document::default());
    read_webhook(&visit, &mut draft);
    if name.is_empty() {
        draft.mistakes.insert(0, Mistake::new(NAME, "missing"));
    }
    if !draft.mistakes.is_empty() {
        return Ok(page(&visit, Some(&draft)));
    }
    let added = service.apply_merchant(name, draft.document.clone(), Edition::New, session.name());
    if let Err(error) = added.await {
        draft.mistakes = Mistake::all_of(error)?;
        if !is_a_second_click(&visit, &draft).await {
            return Ok(page(&visit, Some(&draft)));
        }
    }
    let done = match ask_gateway(&visit, name, &session).await {
        Ok(true) => "merchant-added",
        _ => "merchant-unchecked",
    };
    let page = format!("{}/settings?done={done}", visit.frame().root_of(name));
    Ok(Redirect::to(&page).into_response())
}

/// The form shows the secret before it is stored, so no later page has to.
fn read_webhook(visit: &Visit, draft: &mut Draft) {
    let url = Kind::Address.understood(visit.field(WEBHOOK_URL));
    if url.is_empty() {
        return;
    }
    let values = [
        ("name", FIRST_WEBHOOK),
        ("url", &url),
        ("secrets", visit.field(WEBHOOK_SECRET)),
    ];
    let webhook = Table::from_iter(values.map(|(key, value)| (key.into(), value.into())));
    draft.document.set("webhooks", Some(vec![webhook].into()));
}

/// Whether the name is taken by the very merchant that this form describes.
async fn is_a_second_click(visit: &Visit, draft: &Draft) -> bool {
    let (service, name) = (&visit.console.service, visit.field(NAME));
    if !matches!(&draft.mistakes[..], [only] if only.cause == "name-taken") {
        return false;
    }
    let (Ok(stored), Ok(database)) = (
        Stored::read(visit, name).await,
        service.database.for_app(name),
    ) else {
        return false;
    };
    let webhooks = crate::service::webhooks::list(&service.vault, (&database).into()).await;
    let webhooks = webhooks
        .unwrap_or_default()
        .into_iter()
        .map(|it| it.document);
    draft.is(&stored.document) && webhooks.eq(draft.document.clone().take_webhooks())
}

fn page(visit: &Visit, draft: Option<&Draft>) -> Response {
    let nothing = Document::default();
    let has_key = visit.console.service.vault.has_key();
    let page = NewPage {
        frame: visit.frame(),
        form: has_key.then(|| Form::new(visit, &nothing, draft, None)),
    };
    form_page(draft.is_some(), &page)
}
