//! The shop changes a payment, and renews its link, at any moment.

use satim::Language;
use satim_payments::{PaymentChanges, Status, UnpayableReason};

use super::story::Story;
use crate::shop::minutes;

impl Story {
    pub(super) async fn change(&mut self, cart: usize) -> String {
        let before = self.payment_of(cart).await;
        let mut changes = PaymentChanges::default();
        changes.language = self.pick(&[None, Some(Language::Arabic)]);
        changes.description = self.pick(&[None, Some("two\nlines [of it]".into())]);
        let expires_at = self.shop.payments.now() + minutes(self.pick(&[1, 1, 10, 120]));
        changes.expires_at = Some(expires_at);
        let answer = self.shop.payments.update(&before.id, changes, None).await;
        assert_eq!(
            answer.is_ok(),
            before.status == Status::Open,
            "an open payment, and no other, takes a change"
        );
        self.reach(
            "changed with a page out",
            answer.is_ok() && before.may_be_paid(),
        );
        format!("the expiry is moved to {expires_at}: {}", answer.is_ok())
    }

    pub(super) async fn renew(&mut self, cart: usize) -> String {
        self.clear_the_way().await;
        let before = self.payment_of(cart).await;
        let renewal = self.shop.payments.renew(&before.id, None, None);
        let renewed = match self.shop.attend(renewal).await {
            Ok(renewed) => renewed,
            Err(error) => return format!("renewal: {}", error.code()),
        };
        assert!(
            !self.view().is_suspended,
            "M8: a suspended merchant renewed a payment"
        );
        assert_eq!(
            renewed.payment.unpayable_reason, None,
            "a renewal gave a link that cannot be paid"
        );
        let had_run_out = before.unpayable_reason == Some(UnpayableReason::Expired);
        self.reach(
            "renewed in place",
            had_run_out && renewed.payment.id == before.id,
        );
        self.reach("renewed by a new payment", renewed.is_new);
        self.carts[cart].payment = Some(renewed.payment.id);
        format!("renewal; the payment is new: {}", renewed.is_new)
    }
}
