//! What is being paid for, and how it gets a payment.

use std::time::Duration;

use satim_payments::{
    Capture, Created, Error, ErrorKind, Filter, NewOperation, NewPayment, Payment, PaymentId,
    Payments,
};

use super::story::Story;
use crate::shop::dinars;

/// What makes a story's payments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Shop,
    /// Each cart is a bill.
    Bill,
    /// Each cart is a payer at its merchant's link.
    Link,
}

impl Origin {
    pub(super) fn of_seed(seed: u64) -> Self {
        match seed % 8 {
            3 => Self::Bill,
            7 => Self::Link,
            _ => Self::Shop,
        }
    }
}

/// Something that the shop sells, and the payment that it last made for it.
pub(super) struct Cart {
    pub merchant: usize,
    pub reference: String,
    pub capture: Capture,
    pub payment: Option<PaymentId>,
    /// The orders whose forms were handed out.
    pub orders: Vec<String>,
    /// The last refund or capture that the shop asked for.
    pub request: Option<NewOperation>,
}

/// Its reference, unless that is random.
pub(super) fn name_of(payment: &Payment) -> &str {
    match payment.reference.starts_with("link:") {
        true => "a place",
        false => &payment.reference,
    }
}

/// Newest first.
pub(super) async fn payments_under(payments: &Payments, reference: Option<String>) -> Vec<Payment> {
    let mut filter = Filter::default();
    filter.reference = reference;
    payments.list(&filter, None, 100).await.unwrap().payments
}

impl Story {
    pub(super) async fn payment_of(&mut self, cart: usize) -> Payment {
        self.any_payment_of(cart).await.expect("a payment")
    }

    /// A shop whose payment is gone, as after a restore, asks for it again.
    pub(super) async fn any_payment_of(&mut self, cart: usize) -> Option<Payment> {
        self.turn_to(self.carts[cart].merchant);
        if let Some(id) = &self.carts[cart].payment {
            match self.shop.payments.get(id).await {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                found => return Some(found.unwrap()),
            }
        }
        self.new_payment(cart).await
    }

    /// None if a bill or a link refuses it.
    pub(super) async fn new_payment(&mut self, cart: usize) -> Option<Payment> {
        // Ids made in the same microsecond would sort at random.
        self.shop.skip(Duration::from_millis(1));
        if self.view().is_suspended {
            assert!(
                !self.ask_for_payment(cart).await.is_ok_and(|it| it.is_new),
                "M8: a suspended merchant took a payment"
            );
            self.suspend(false).await;
        }
        let payment = match (self.ask_for_payment(cart).await, self.troubles.origin) {
            (Ok(created), _) => created.payment,
            // It was rebuilt from an order that the gateway showed in another currency.
            (Err(error), Origin::Shop) if error.code() == "reference_in_use" => {
                let reference = Some(self.carts[cart].reference.clone());
                (payments_under(&self.shop.payments, reference).await).remove(0)
            }
            (Err(error), origin) => {
                // A bill's time is renewed only once its earlier payments have been read as unpaid.
                let is_a_refusal = error.kind() == ErrorKind::Conflict
                    || error.code() == "recovering"
                    || (origin == Origin::Bill && error.code() == "gateway_unavailable");
                assert!(origin != Origin::Shop && is_a_refusal, "{error}");
                self.reach(&format!("payment refused as {}", error.code()), true);
                self.log
                    .push(format!("cart {cart} is refused: {}", error.code()));
                return None;
            }
        };
        self.carts[cart].payment = Some(payment.id.clone());
        Some(payment)
    }

    async fn ask_for_payment(&mut self, cart: usize) -> Result<Created, Error> {
        match self.troubles.origin {
            Origin::Shop => {
                let mut new = NewPayment::new(&self.carts[cart].reference, dinars(1000));
                new.capture = self.carts[cart].capture;
                self.shop.payments.create(new).await
            }
            Origin::Bill => self.pay_bill(cart).await,
            Origin::Link => self.pay_link(cart).await,
        }
    }

    /// The customer opens the bill's or the link's page anew, and presses its button.
    pub(super) async fn open_again(&mut self, cart: usize) -> String {
        let payment = self.new_payment(cart).await;
        format!(
            "the page is opened again: {:?}",
            payment.map(|it| it.status)
        )
    }
}
