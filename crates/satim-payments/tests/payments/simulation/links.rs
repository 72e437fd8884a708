//! Links with fewer places than payers (B2).

use satim_billing::{LinkTerms, Purchase};
use satim_payments::{Created, Error, Payment, Status};
use satim_simulator::cards;

use super::carts::payments_under;
use super::story::Story;
use crate::shop::dinars;

const PRICE: u64 = 1000;

fn places_of(payment: &Payment) -> u64 {
    payment.amount.centimes() / dinars(PRICE).centimes()
}

impl Story {
    pub(super) async fn publish_links(&mut self) {
        for merchant in 0..self.merchants.len() {
            self.turn_to(merchant);
            let places = self.pick(&[1, 1, 2]);
            let mut terms = LinkTerms::new("The school trip");
            terms.amount = Some(dinars(PRICE));
            (terms.max_payments, terms.max_quantity) = (Some(places), places);
            let link = self.billing().create_link(terms).await.unwrap();
            self.links.push(link.id);
        }
    }

    /// A payer's browser keeps its key, and so finds its payment again.
    pub(super) async fn pay_link(&mut self, cart: usize) -> Result<Created, Error> {
        let billing = self.billing();
        let link = billing.link(&self.links[self.turn]).await?;
        let mut purchase = Purchase::default();
        purchase.quantity = Some(link.terms.max_quantity.min(1 + cart as u32 % 2));
        purchase.customer.name = Some(format!("Payer {cart}"));
        purchase.idempotency_key = Some(format!("browser-{cart}"));
        billing.pay_link(&link.id, purchase).await
    }

    /// Another payer goes for a place, and pays if there is one.
    pub(super) async fn rival(&mut self, cart: usize) -> String {
        let rival = (cart + self.merchants.len()) % self.carts.len();
        if self.new_payment(rival).await.is_none() {
            return "a rival gets no place".into();
        }
        let mut order = String::new();
        let click = self.click(rival, &mut order).await;
        format!("a rival: {click}; {}", self.card(&order, cards::ACCEPTED))
    }

    /// Each link's counts are those of its payments, and stay within its limit.
    pub(super) async fn judge_links(&self) {
        for (merchant, id) in self.merchants.iter().zip(&self.links) {
            let link = merchant.billing.link(id).await.unwrap();
            let payments = payments_under(&merchant.payments, None).await;
            assert!(
                payments.iter().all(|it| it.link_id.as_ref() == Some(id)),
                "B1: a payment has lost its link"
            );
            let places = |statuses: &[Status]| -> u64 {
                let those = payments.iter().filter(|it| statuses.contains(&it.status));
                those.map(places_of).sum()
            };
            let sold = places(&[Status::Paid, Status::PartiallyRefunded]);
            let held = places(&[Status::Open, Status::Authorized]);
            assert_eq!((link.places_sold, link.places_held), (sold, held));
            assert!(
                sold + held <= link.terms.max_payments.unwrap().into(),
                "B2: a link gave out more places than it has"
            );
            let collected = payments
                .iter()
                .map(|it| u128::from(it.balance().centimes()));
            assert_eq!(
                u128::from(link.amount_collected.centimes()),
                collected.sum::<u128>()
            );
        }
    }

    /// By the gateway's ledger, money beyond a link's places went to a person.
    pub(super) async fn judge_charges_of_links(&mut self) {
        for merchant in 0..self.links.len() {
            self.turn_to(merchant);
            let link = self.billing().link(&self.links[merchant]).await.unwrap();
            let (mut quiet, mut all) = (0, 0);
            for payment in payments_under(&self.shop.payments, None).await {
                for attempt in &payment.attempts {
                    let order = attempt.order_id.as_ref();
                    let ledger = order.and_then(|it| self.shop.gateway.order(it.as_str()));
                    if ledger.is_some_and(|it| it.remaining > 0) {
                        let is_reviewed =
                            payment.reviews.iter().any(|it| it.attempt_id == attempt.id);
                        all += places_of(&payment);
                        quiet += places_of(&payment) * u64::from(!is_reviewed);
                    }
                }
            }
            let limit = u64::from(link.terms.max_payments.unwrap());
            assert!(quiet <= limit, "B2: a link was oversold without a review");
            self.reach("link sold out", link.places_sold == limit);
            self.reach("money beyond a link's places reviewed", all > limit);
        }
    }
}
