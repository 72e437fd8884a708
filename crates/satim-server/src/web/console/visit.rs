//! One request to the console: who makes it, in which language, and with which fields.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use satim::Language;
use satim_billing::Billing;
use satim_payments::{Payment, Payments};
use url::form_urlencoded;

use super::access::{Session, cookies};
use super::failure::{Answer, Failure};
use super::frame::Frame;
use super::imports::SheetField;
use super::merchant_path::{self, Named};
use super::upload::{self, Files};
use super::{Console, PATH};
use crate::service::Merchant;
use crate::service::statements::Statements;
use crate::settings::Role;
use crate::text::i18n::{Translator, preferred_language};
use crate::web::http::{read_body, sheets};
use crate::web::page;

/// What a form keeps when it is shown again by its address. No secret is among them.
const KEPT_FIELDS: [&str; 21] = [
    "amount",
    "attempt",
    "balance",
    "days",
    "description",
    "due_on",
    "email",
    "fault",
    "language",
    "method",
    "name",
    "next",
    "note",
    "phone",
    "reference",
    "repeat",
    "resolution",
    "role",
    "seen",
    "status",
    "unsent",
];
/// No field that a form accepts is longer.
const MAX_KEPT_BYTES: usize = 4096;
/// The buttons that have no page of their own. Each is on the page above it.
const BUTTONS: &[&str] = &[
    "/check",
    "/discard",
    "/logout",
    "/pause",
    "/remind",
    "/renew",
    "/replay",
    "/require-totp",
    "/resume",
    "/send",
    "/sync",
    "/test",
    "/withdraw",
];

#[derive(Clone)]
pub(super) struct Visit {
    pub console: Console,
    pub language: Language,
    pub session: Option<Session>,
    /// The console's root as a browser sees it, with the merchant if the address named one.
    pub root: String,
    /// The merchant that the address names, or else the home merchant. It may not exist.
    pub merchant_name: String,
    /// The operator's, at that merchant. None if they have none, or if there is no such merchant.
    pub role: Option<Role>,
    /// Only for somebody who has a role there (M2), and only if it could be opened.
    merchant: Option<Arc<Merchant>>,
    /// What follows the console's root in the address.
    address: String,
    is_post: bool,
    /// The form of a POST, or else the query.
    fields: Arc<HashMap<String, String>>,
    files: Option<Arc<Files>>,
    /// A sheet of bills or a statement, which is still to be read.
    pub sheet: SheetField,
}

/// Hands a [`Visit`] to the handler, and turns its [`Failure`] into a page.
pub(super) async fn receive(
    State(console): State<Console>,
    request: Request,
    next: Next,
) -> Response {
    let (mut parts, body) = request.into_parts();
    let mut visit = Visit::new(console, &parts);
    if let Err(failure) = visit.complete(&parts, body).await {
        return failure.page(&visit);
    }
    parts.extensions.insert(visit.clone());
    let mut response = next.run(Request::from_parts(parts, Body::empty())).await;
    match response.extensions_mut().remove::<Failure>() {
        Some(failure) => failure.page(&visit),
        None => response,
    }
}

pub(super) async fn choose_language(
    Extension(visit): Extension<Visit>,
    Path(code): Path<String>,
) -> Answer {
    let language: Language = code.parse().or(Err(Failure::NotFound))?;
    let cookie = cookies::LANGUAGE.set(&visit.console, language.as_str());
    Ok((cookie, visit.redirect(visit.next())).into_response())
}

impl Visit {
    fn new(console: Console, parts: &Parts) -> Self {
        let chosen = cookies::LANGUAGE
            .read(&parts.headers)
            .and_then(|code| code.parse().ok());
        let address = parts.uri.path_and_query();
        let named = parts.extensions.get().map(|Named(name)| name.as_str());
        Self {
            root: format!(
                "{}{}",
                console.root,
                named.map(merchant_path::of).unwrap_or_default()
            ),
            merchant_name: named.unwrap_or(console.service.name()).into(),
            role: None,
            merchant: None,
            files: None,
            sheet: SheetField::default(),
            console,
            language: chosen.unwrap_or_else(|| preferred_language(&parts.headers)),
            session: None,
            is_post: parts.method == Method::POST,
            address: address
                .and_then(|address| address.as_str().strip_prefix(PATH))
                .unwrap_or_default()
                .into(),
            fields: parse_fields(parts.uri.query().unwrap_or_default().as_bytes()),
        }
    }

    async fn complete(&mut self, parts: &Parts, body: Body) -> Result<(), Failure> {
        if let Some(boundary) = sheets::form_boundary(parts) {
            self.fields = Arc::default();
            self.identify(parts).await?;
            // Anybody else is refused by the route's guard, with the body unread.
            if self.role >= Some(Role::Full) {
                let (fields, sheet) = SheetField::reach(body, boundary).await?;
                (self.fields, self.sheet) = (fields.into(), sheet);
            }
            return Ok(());
        }
        match (self.is_post, upload::boundary(parts)) {
            (true, Some(boundary)) => {
                self.fields = Arc::default();
                self.identify(parts).await?;
                // Anybody else is refused by the route's guard, with the body unread.
                if self.role >= Some(Role::Owner) {
                    let allowance = self.console.allowances.of(&self.merchant_name);
                    let (fields, files) = upload::read(body, boundary, &allowance.uploads).await?;
                    (self.fields, self.files) = (fields.into(), Some(files.into()));
                }
                return Ok(());
            }
            (true, None) => {
                self.fields =
                    parse_fields(&read_body(body).await.or(Err(Failure::UnreadableForm))?);
            }
            (false, _) => {}
        }
        self.identify(parts).await
    }

    async fn identify(&mut self, parts: &Parts) -> Result<(), Failure> {
        if let Some(token) = cookies::SESSION.read(&parts.headers) {
            self.session = Session::find(&self.console.service, &token).await?;
        }
        self.role = (self.session.as_ref()).and_then(|it| it.role_at(&self.merchant_name));
        if self.role.is_some() {
            match self.console.service.merchant(&self.merchant_name).await {
                Ok(None) => self.role = None,
                Ok(merchant) => self.merchant = merchant,
                // Its settings page must still open, so that somebody can mend it.
                Err(error) => drop(Failure::from(error)),
            }
        }
        Ok(())
    }

    /// The only way from a page to a merchant's data.
    pub(super) fn merchant(&self) -> Result<&Merchant, Failure> {
        match (&self.merchant, self.role) {
            (Some(merchant), _) => Ok(merchant),
            (None, Some(_)) => Err(Failure::Unavailable),
            (None, None) => Err(Failure::NotFound),
        }
    }

    /// Without the spaces around it. A missing field is empty.
    pub(super) fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", |value| value.trim())
    }

    /// As [`field`](Self::field), and none if the form had no such field.
    pub(super) fn sent(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(|value| value.trim())
    }

    /// None if no file was chosen.
    pub(super) fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.as_ref()?.get(name)
    }

    /// The name of what is wrong with the form, if anything is.
    pub(super) fn fault(&self) -> &str {
        self.field("fault")
    }

    /// The same visit, once its form has been refused.
    pub(super) fn with_fault(&self, name: &str) -> Self {
        let mut refused = self.clone();
        Arc::make_mut(&mut refused.fields).insert("fault".into(), name.into());
        refused
    }

    /// The page that shows this one again. No link can repeat a POST, so for one it is the form as
    /// it was filled in.
    pub(super) fn here(&self) -> String {
        if !self.is_post {
            return self.address.clone();
        }
        let form = self.address.split('?').next().unwrap_or_default();
        if let Some(page) = BUTTONS.iter().find_map(|it| form.strip_suffix(it)) {
            return page.into();
        }
        let of_a_link = (super::links::OWN_FIELDS.iter()).filter(|_| form.starts_with("/links/"));
        let kept = KEPT_FIELDS.iter().chain(of_a_link);
        let kept = kept.map(|name| (*name, self.field(name)));
        with_query(
            form,
            kept.filter(|(_, value)| value.len() <= MAX_KEPT_BYTES),
        )
    }

    /// The value of a field that may be left out.
    pub(super) fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        let given = Some(self.field(name)).filter(|value| !value.is_empty());
        let parsed = given.map(str::parse).transpose();
        parsed.or(Err(Failure::UnreadableForm))
    }

    /// The page that the `next` field names. Put after the root, it cannot leave this site.
    pub(super) fn next(&self) -> &str {
        let is_page =
            |next: &&str| next.starts_with('/') && next.bytes().all(|byte| byte.is_ascii_graphic());
        Some(self.field("next")).filter(is_page).unwrap_or_default()
    }

    pub(super) fn t(&self) -> Translator<'_> {
        self.console.service.texts.of(self.language)
    }

    pub(super) fn frame(&self) -> Frame<'_> {
        Frame::new(self)
    }

    /// An inbox alone has no payments, and none of their pages.
    pub(super) fn payments(&self) -> Result<&Payments, Failure> {
        self.merchant()?.payments().or(Err(Failure::NotFound))
    }

    pub(super) fn billing(&self) -> Result<&Billing, Failure> {
        self.merchant()?.billing().map_err(|_| Failure::NotFound)
    }

    pub(super) fn statements(&self) -> Result<Statements, Failure> {
        let statements = self.console.service.statements(self.merchant()?);
        statements.or(Err(Failure::NotFound))
    }

    pub(super) async fn payment(&self, id: &str) -> Result<Payment, Failure> {
        Ok(self.payments()?.get(&id.parse()?).await?)
    }

    pub(super) fn redirect(&self, page: &str) -> Response {
        Redirect::to(&format!("{}{page}", self.root)).into_response()
    }
}

/// A page, or the same page again because its form has a fault.
pub(super) fn form_page(has_fault: bool, template: &impl Template) -> Response {
    page::render(
        if has_fault {
            StatusCode::UNPROCESSABLE_ENTITY
        } else {
            StatusCode::OK
        },
        template,
    )
}

/// `page` with those of the fields that have a value.
pub(super) fn with_query<'a>(
    page: &str,
    fields: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let fields = fields.into_iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish();
    if query.is_empty() {
        page.into()
    } else {
        format!("{page}?{query}")
    }
}

fn parse_fields(encoded: &[u8]) -> Arc<HashMap<String, String>> {
    Arc::new(form_urlencoded::parse(encoded).into_owned().collect())
}
