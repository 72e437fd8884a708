//! What every page shows around its content, and how it writes figures and names.

use std::borrow::Borrow;
use std::fmt::Display;

use jiff::Timestamp;
use jiff::civil::Date;
use satim::Language;
use satim_payments::{Customer, Operation, Payment, Review, ReviewReason, SignedAmount};

use super::ADOPT_COMMAND;
use super::access::Session;
use super::visit::{Visit, with_query};
use crate::settings::{Role, Settings};
use crate::text::dates;
use crate::text::i18n::{LANGUAGES, Translator};
use crate::text::money;
use crate::web::words::Words;

pub(super) struct Frame<'a> {
    pub t: Translator<'a>,
    pub visit: &'a Visit,
    pub settings: &'a Settings,
    pub root: &'a str,
}

/// A line at the top of a page, about what was just done.
pub(super) struct Notice {
    /// `good`, `wait`, `bad`, or `open` for what is none of them.
    pub tone: &'static str,
    pub text: String,
}

impl Notice {
    /// `name` is that of a text about what was just done.
    pub(super) fn done(frame: &Frame, name: &str, tone: &'static str) -> Self {
        let text = frame.name("done", name);
        Self { tone, text }
    }
}

pub(super) struct LanguageLink {
    pub language: Language,
    pub name: String,
    pub page: String,
}

impl<'a> Frame<'a> {
    pub(super) fn new(visit: &'a Visit) -> Self {
        Self {
            t: visit.t(),
            visit,
            settings: (visit.merchant()).map_or(&visit.console.service.settings, |it| &it.settings),
            root: &visit.root,
        }
    }

    /// Only hides buttons: the routes have their own guard.
    pub(super) fn may_change(&self) -> bool {
        self.visit.role >= Some(Role::Full)
    }

    pub(super) fn may_manage(&self) -> bool {
        self.visit.role >= Some(Role::Owner)
    }

    pub(super) fn csrf_token(&self) -> String {
        self.visit
            .session
            .as_ref()
            .map(Session::csrf_token)
            .unwrap_or_default()
    }

    pub(super) fn languages(&self) -> [LanguageLink; LANGUAGES.len()] {
        LANGUAGES.map(|language| LanguageLink {
            language,
            name: self
                .visit
                .console
                .service
                .texts
                .of(language)
                .get("console-own-language"),
            page: with_query(
                &format!("/language/{language}"),
                [("next", &*self.visit.here())],
            ),
        })
    }

    /// The text for one of a library's stable names, such as the `status` `partially_refunded`.
    pub(super) fn name(&self, family: &str, value: impl Display) -> String {
        self.t.get(&key_of(family, value))
    }

    /// A text that came with this payment. That of an Arabic payment reads as its customer saw it.
    pub(super) fn words<'t>(&self, payment: &Payment, text: &'t str) -> Words<'t> {
        match payment.language {
            Language::Arabic => Words::new(text, Language::Arabic),
            _ => Words::new(text, self.t.language()),
        }
    }

    /// `1 500,50 DZD`, or `1,500.50 DZD` in English.
    pub(super) fn money(&self, centimes: impl Borrow<u64>, currency: impl Display) -> String {
        format!("{}\u{a0}{currency}", self.figure(centimes))
    }

    /// As [`money`](Self::money), for a line that may be a discount.
    pub(super) fn signed(
        &self,
        amount: impl Borrow<SignedAmount>,
        currency: impl Display,
    ) -> String {
        self.sum(amount.borrow().centimes(), currency)
    }

    /// As [`money`](Self::money), for a sum that may be below zero.
    pub(super) fn sum(&self, centimes: impl Borrow<i64>, currency: impl Display) -> String {
        format!("{}\u{a0}{currency}", self.signed_figure(centimes))
    }

    pub(super) fn signed_figure(&self, centimes: impl Borrow<i64>) -> String {
        money::figure(*centimes.borrow(), self.t.language())
    }

    /// The customer's name, or else their address or their number.
    pub(super) fn who<'t>(&self, customer: &'t Customer) -> Words<'t> {
        Words::new(super::customers::title(customer), self.t.language())
    }

    /// An operation's amount. Money that was set aside may be in another currency than its payment.
    pub(super) fn moved(&self, payment: &Payment, operation: &Operation) -> String {
        let charges = payment.set_aside();
        let charge = charges
            .iter()
            .find(|it| it.attempt_id == operation.attempt_id);
        let currency = charge.map_or(payment.currency.as_str(), |it| &it.currency);
        self.money(operation.amount.centimes(), currency)
    }

    /// Why the review was opened.
    pub(super) fn reason(&self, review: &Review) -> String {
        let reason = self.name("reason", review.reason);
        match (review.reason, &review.evidence.order_number) {
            (ReviewReason::LostOrder, Some(number)) => {
                let variables = [("number", &**number), ("adopt", ADOPT_COMMAND)];
                let advice = self.t.with("console-review-lost-order", &variables);
                format!("{reason} {advice}")
            }
            _ => reason,
        }
    }

    /// An amount without its currency.
    pub(super) fn figure(&self, centimes: impl Borrow<u64>) -> String {
        money::figure(*centimes.borrow(), self.t.language())
    }

    pub(super) fn number(&self, number: impl Borrow<u64>) -> String {
        money::number(*number.borrow(), self.t.language())
    }

    pub(super) fn day(&self, day: impl Borrow<Date>) -> String {
        dates::day(*day.borrow())
    }

    pub(super) fn time(&self, time: impl Borrow<Timestamp>) -> String {
        crate::notices::receipt::local_time(*time.borrow())
    }

    /// The notice that the `done` field names, if it is one of `known`, each with its tone.
    pub(super) fn notice(&self, known: &[(&str, &'static str)]) -> Option<Notice> {
        let (name, tone) = known
            .iter()
            .find(|(name, _)| *name == self.visit.field("done"))?;
        Some(Notice::done(self, name, tone))
    }
}

fn key_of(family: &str, value: impl Display) -> String {
    format!("console-{family}-{value}").replace(['_', '.'], "-")
}

#[cfg(test)]
mod tests {
    use satim::{OrderState, RefusalCause};
    use satim_inbox::JobState;
    use satim_payments::{OperationKind, OperationStatus, RecoveryObstacle, Resolution, Status};

    use super::*;

    fn assert_named(family: &str, values: &[impl Display]) {
        let texts = include_str!("../../../locales/fr/console.ftl");
        for key in values.iter().map(|value| key_of(family, value)) {
            assert!(texts.contains(&format!("\n{key} = ")), "{key}");
        }
    }

    #[test]
    fn every_name_that_a_library_can_give_has_its_text() {
        assert_named("status", Status::ALL);
        assert_named("order", OrderState::ALL);
        assert_named("refusal", RefusalCause::ALL);
        assert_named("kind", OperationKind::ALL);
        assert_named("step", OperationStatus::ALL);
        assert_named("outcome", OperationStatus::ALL);
        assert_named("reason", ReviewReason::ALL);
        assert_named("obstacle", RecoveryObstacle::ALL);
        assert_named("resolution", Resolution::ALL);
        assert_named("effect", Resolution::ALL);
        assert_named("job", JobState::ALL);
    }
}
