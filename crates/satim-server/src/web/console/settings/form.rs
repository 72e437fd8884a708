//! The merchant form, as its template reads it.

use askama::Template;
use askama::filters::HtmlSafe;
use toml::Value;

use super::draft::{Draft, is_removed};
use super::fields::{self, Kind};
use super::mistake::Mistake;
use super::wording::Wording;
use crate::settings::merchant::Document;
use crate::settings::{MAX_IMAGE_BYTES, MAX_MERCHANT_LOGO_SIDE};
use crate::text::i18n::LANGUAGES;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;

#[derive(Template)]
#[template(path = "console/merchant_form.html")]
pub(super) struct Form<'a> {
    frame: Frame<'a>,
    stored: &'a Document,
    /// None until the form has been sent.
    draft: Option<&'a Draft>,
    /// The one that the form was first drawn from. None for a new merchant.
    revision: Option<i64>,
    /// For a new merchant's webhook.
    proposed_secret: String,
}

/// Its own template escapes the text.
impl HtmlSafe for Form<'_> {}

impl<'a> Form<'a> {
    pub(super) fn new(
        visit: &'a Visit,
        stored: &'a Document,
        draft: Option<&'a Draft>,
        revision: Option<i64>,
    ) -> Self {
        Self {
            frame: visit.frame(),
            stored,
            draft,
            revision,
            proposed_secret: crate::settings::secrets::new_webhook_secret(),
        }
    }

    /// What was typed, or else what is stored. An address never fills a field: a link could then
    /// prepare a change that its reader does not notice.
    fn value(&self, key: &str) -> String {
        let typed = self.draft.and_then(|_| self.frame.visit.sent(key));
        match (typed, key) {
            (Some(typed), _) => typed.into(),
            (None, fields::WEBHOOK_SECRET) => self.proposed_secret.clone(),
            (None, _) => Kind::of(key).shown(self.stored.get(key)),
        }
    }

    fn document(&self) -> &Document {
        self.draft.map_or(self.stored, |it| &it.document)
    }

    fn wording(&self, key: &str) -> String {
        Kind::Lines.shown(self.document().get(key))
    }

    fn is_stored(&self, key: &str) -> bool {
        self.stored.get(key).is_some()
    }

    fn is_removed(&self, key: &str) -> bool {
        self.draft.is_some() && is_removed(self.frame.visit, key)
    }

    fn takes_callbacks(&self) -> bool {
        let unverified = self.stored.get("gateway.allow_unverified_callbacks");
        self.is_stored(fields::CALLBACK_SECRET)
            || self.is_stored("gateway.callback_public_key")
            || unverified.and_then(Value::as_bool) == Some(true)
    }

    fn logo(&self, key: &str) -> Option<&str> {
        let logo = self.document().get(key).or(self.stored.get(key));
        logo?.as_str()
    }

    /// A logo that was chosen, and is not stored yet.
    fn carried(&self, key: &str) -> Option<&str> {
        let logo = self.document().get(key);
        logo.filter(|_| logo != self.stored.get(key))?.as_str()
    }

    fn logo_limits(&self) -> String {
        let (size, side) = (
            (MAX_IMAGE_BYTES / 1024).to_string(),
            MAX_MERCHANT_LOGO_SIDE.to_string(),
        );
        (self.frame.t).with(
            "console-form-logo-limits",
            &[("size", &size), ("side", &side)],
        )
    }

    fn mistakes(&self) -> &[Mistake] {
        self.draft.map_or(&[], |it| &it.mistakes)
    }

    fn mistake(&self, key: &str) -> Option<&Mistake> {
        self.mistakes().iter().find(|it| it.field == key)
    }

    fn has_mistake_under(&self, prefix: &str) -> bool {
        self.mistakes()
            .iter()
            .any(|it| it.field.starts_with(prefix))
    }

    fn label(&self, key: &str) -> String {
        if key.starts_with("checkout.texts.") {
            return self.frame.t.get("console-form-texts");
        }
        self.frame.name("field", key)
    }

    fn wordings(&self) -> [Wording; LANGUAGES.len()] {
        let documents = [self.stored, self.document()];
        LANGUAGES.map(|language| Wording::of(self.frame.visit, language, documents))
    }

    /// What was typed for one more text, if it has not become a field of its own.
    fn unplaced(&self, key: &str) -> String {
        self.mistake(key)
            .map(|_| self.value(key))
            .unwrap_or_default()
    }
}
