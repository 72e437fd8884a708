//! What the frame says of the merchant and of the person. It names no merchant that is not theirs.

use super::frame::Frame;
use super::merchant_path;

impl Frame<'_> {
    /// The name at the top of the page.
    pub(super) fn heading(&self) -> String {
        let is_a_lone_shop =
            self.is_at_the_root() && !self.visit.console.service.listing().has_stored();
        if self.visit.role.is_some() || is_a_lone_shop {
            self.title_of(&self.visit.merchant_name)
        } else {
            self.t.get("console-login-title")
        }
    }

    /// The name that a merchant's customers know.
    pub(super) fn title_of(&self, merchant: &str) -> String {
        let service = &self.visit.console.service;
        if merchant == service.name() {
            return service.settings.shop.name.clone();
        }
        service
            .listing()
            .get(merchant)
            .map_or(merchant, |it| &it.title)
            .into()
    }

    pub(super) fn root_of(&self, merchant: &str) -> String {
        let console = &self.visit.console;
        if merchant == console.service.name() {
            return console.root.to_string();
        }
        format!("{}{}", console.root, merchant_path::of(merchant))
    }

    /// A first page that this person may see.
    pub(super) fn own_root(&self) -> &str {
        if self.visit.role.is_some() {
            self.root
        } else {
            &self.visit.console.root
        }
    }

    /// The address names no merchant.
    pub(super) fn is_at_the_root(&self) -> bool {
        *self.root == *self.visit.console.root
    }

    /// The settings file of an agency may describe no shop at all.
    pub(super) fn is_vacant_home(&self) -> bool {
        let settings = &self.visit.console.service.settings;
        self.is_at_the_root()
            && settings.gateway.is_none()
            && settings.sources.is_empty()
            && settings.webhooks.is_empty()
    }

    pub(super) fn may_switch(&self) -> bool {
        self.visit.session.as_ref().is_some_and(|it| {
            (it.is_administrator() && self.visit.console.service.listing().has_stored())
                || (it.person.roles.len() > 1 && !it.must_enrol)
        })
    }

    /// The staff of a lone shop have their password in the settings file, and need no such page.
    pub(super) fn offers_account(&self) -> bool {
        self.visit.session.as_ref().is_some_and(|it| {
            it.person.is_stored()
                || it.person.has_totp()
                || it.must_enrol
                || self.may_manage()
                || self.visit.console.service.listing().has_stored()
        })
    }
}
