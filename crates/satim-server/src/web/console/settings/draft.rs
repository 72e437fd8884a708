//! A form as it was sent, laid over the stored settings. What it does not show keeps its value.

use toml::Value;

use super::fields::{
    CALLBACK_SECRET, FIELDS, GATEWAY_ADDRESS, Kind, PASSWORD, SHOP_NAME, TERMINAL, USERNAME,
};
use super::mistake::Mistake;
use super::wording;
use crate::settings::Image;
use crate::settings::merchant::Document;
use crate::web::console::visit::Visit;

pub(super) struct Draft {
    pub document: Document,
    /// What only a form can get wrong. The rest is for the one validation.
    pub mistakes: Vec<Mistake>,
}

impl Draft {
    /// A visit that sent no field gives the stored settings again.
    pub(super) fn new(visit: &Visit, stored: &Document) -> Self {
        let mut draft = Self {
            document: stored.clone(),
            mistakes: Vec::new(),
        };
        let service = &visit.console.service.settings;
        for (key, kind) in FIELDS {
            match kind {
                Kind::Logo => draft.read_logo(visit, key),
                Kind::Secret => draft.read_secret(visit, key),
                _ if key == GATEWAY_ADDRESS && !service.allow_private_urls => {}
                _ => draft.read_text(visit, key, kind),
            }
        }
        // It has no field in which to mend it.
        if stored.has_forbidden_gateway(service) {
            draft.document.set(GATEWAY_ADDRESS, None);
        }
        // Storing puts back those that still matter.
        draft.document.set("gateway.former", None);
        for key in wording::keys() {
            draft.read_text(visit, &key, Kind::Lines);
        }
        wording::read_additions(visit, &mut draft);
        for key in [SHOP_NAME, USERNAME, PASSWORD, TERMINAL] {
            if draft.document.get(key).is_none() {
                draft.mistakes.push(Mistake::new(key, "missing"));
            }
        }
        draft.guard_password(visit, stored);
        draft
    }

    /// Whether storing it would change nothing.
    pub(super) fn is(&self, stored: &Document) -> bool {
        let changes = self.document.changes_from(stored);
        let unstored = ["gateway.former", "webhooks"];
        changes.iter().all(|key| unstored.contains(&key.as_str()))
    }

    fn read_text(&mut self, visit: &Visit, key: &str, kind: Kind) {
        let Some(typed) = visit.sent(key).map(|it| kind.understood(it)) else {
            return;
        };
        // A file may spell the same value otherwise, and that is no change.
        if typed != kind.shown(self.document.get(key)) {
            self.document
                .set(key, (!typed.is_empty()).then(|| typed.into()));
        }
    }

    fn read_secret(&mut self, visit: &Visit, key: &str) {
        let typed = Some(visit.field(key)).filter(|it| !it.is_empty());
        if key == CALLBACK_SECRET && (typed.is_some() || is_removed(visit, key)) {
            // Callbacks are verified in one way only.
            self.document.set("gateway.callback_public_key", None);
            self.document
                .set("gateway.allow_unverified_callbacks", None);
            self.document.set(key, None);
        }
        if let Some(typed) = typed {
            self.document.set(key, Some(typed.into()));
        }
    }

    /// A browser cannot be made to choose a file again, so a refused form carries it as text.
    fn read_logo(&mut self, visit: &Visit, key: &str) {
        let carried = visit.field(&format!("{key}.carried"));
        let image = match visit.file(key) {
            Some(bytes) => Image::from_bytes(bytes.into()).map(|it| it.data_url()),
            None if is_removed(visit, key) => return self.document.set(key, None),
            None if carried.is_empty() => return,
            None => Ok(carried.into()),
        };
        match image.and_then(|it| Image::from_a_merchant(&it)) {
            Ok(image) => self.document.set(key, Some(image.data_url().into())),
            Err(cause) => self.mistakes.push(Mistake::invalid(key, cause)),
        }
    }

    /// Whoever does not know the stored password must not have it sent somewhere else.
    fn guard_password(&mut self, visit: &Visit, stored: &Document) {
        let login = |document: &Document| {
            let username = document.get(USERNAME);
            let username = username.map(|it| it.get("value").unwrap_or(it));
            username
                .and_then(Value::as_str)
                .map(|it| it.trim().to_owned())
        };
        let has_moved = self.document.gateway_address() != stored.gateway_address()
            || login(&self.document) != login(stored);
        if has_moved && stored.get(PASSWORD).is_some() && visit.field(PASSWORD).is_empty() {
            self.mistakes.push(Mistake::new(PASSWORD, "password-again"));
        }
    }
}

pub(super) fn is_removed(visit: &Visit, key: &str) -> bool {
    !visit.field(&format!("{key}.remove")).is_empty()
}
