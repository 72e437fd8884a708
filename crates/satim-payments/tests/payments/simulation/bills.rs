//! Bills, which the merchant settles, voids and corrects while their customers pay (B3).

use satim_billing::{Bill, BillAction, BillChanges, BillFilter, BillStatus, NewBill, Settlement};
use satim_payments::{Created, Error, ErrorKind, Payment, Status};

use super::carts::payments_under;
use super::story::Story;
use crate::shop::dinars;

impl Story {
    /// The others are made later, so that a restore can lose them.
    pub(super) async fn issue_some_bills(&mut self) {
        for cart in 0..self.carts.len() {
            if self.pick(&[true, false]) {
                self.bill_of(cart).await.unwrap();
            }
        }
    }

    /// A merchant whose bill is gone imports it again.
    async fn bill_of(&mut self, cart: usize) -> Result<Bill, Error> {
        self.turn_to(self.carts[cart].merchant);
        let mut new = NewBill::new(&self.carts[cart].reference, dinars(1000));
        new.customer.email = Some(format!("parent-{cart}@example.dz"));
        let created = self.billing().create_bill(new).await?;
        let was_lost = created.is_new && created.bill.payment_id.is_some();
        self.reach("lost bill tied to its found payment", was_lost);
        Ok(created.bill)
    }

    pub(super) async fn pay_bill(&mut self, cart: usize) -> Result<Created, Error> {
        let bill = self.bill_of(cart).await?;
        let answer = self.billing().pay_bill(&bill.id).await;
        assert!(
            answer.is_err() || bill.status == BillStatus::Open,
            "B3: a closed bill asked for money"
        );
        answer
    }

    pub(super) async fn close_bill(&mut self, cart: usize, by_cheque: bool) -> String {
        let action = match by_cheque {
            true => BillAction::Settle(Settlement::default()),
            false => BillAction::Void,
        };
        let answer = self.change_bill(cart, action).await;
        format!("the bill is closed; by cheque: {by_cheque}: {answer:?}")
    }

    pub(super) async fn reopen_bill(&mut self, cart: usize) -> String {
        let answer = self.change_bill(cart, BillAction::Reopen).await;
        self.reach("reopened bill was paid", answer == Ok(BillStatus::Paid));
        format!("the bill is reopened: {answer:?}")
    }

    pub(super) async fn correct_bill(&mut self, cart: usize) -> String {
        let (mut changes, amount) = (BillChanges::default(), self.pick(&[1000, 1200, 1200]));
        changes.amount = Some(dinars(amount));
        let answer = self.change_bill(cart, BillAction::Correct(changes)).await;
        format!("the bill is corrected to {amount}: {answer:?}")
    }

    /// Half of the time no worker runs meanwhile, so it cannot learn that the customer has just paid.
    async fn change_bill(
        &mut self,
        cart: usize,
        action: BillAction,
    ) -> Result<BillStatus, &'static str> {
        let refusal = |error: Error| {
            assert_eq!(error.kind(), ErrorKind::Conflict, "{error}");
            error.code()
        };
        let bill = self.bill_of(cart).await.map_err(refusal)?;
        let billing = self.billing();
        let change = billing.change_bill(&bill.id, action, None, None);
        let answer = match self.pick(&[true, false]) {
            true => change.await,
            false => self.shop.attend(change).await,
        };
        answer.map(|it| it.status).map_err(refusal)
    }

    async fn bills_with_payments(&self) -> Vec<(Bill, Vec<Payment>)> {
        let mut all = Vec::new();
        for merchant in &self.merchants {
            let bills = merchant
                .billing
                .bills(&BillFilter::default(), None, 100)
                .await;
            for bill in bills.unwrap().items {
                let reference = Some(bill.payment_reference());
                all.push((bill, payments_under(&merchant.payments, reference).await));
            }
        }
        all
    }

    /// Each bill says what its payments say.
    pub(super) async fn judge_bills(&self) {
        for (bill, payments) in self.bills_with_payments().await {
            let holder = payments.iter().find(|it| {
                !matches!(
                    it.status,
                    Status::Cancelled | Status::Expired | Status::Reversed
                )
            });
            // A lost bill may be imported again without the correction that its payment had.
            let is_another_bills = |it: &Payment| {
                it.bill_id.as_ref() != Some(&bill.id)
                    && (it.amount != bill.amount || it.currency.as_str() != "DZD")
            };
            if holder.is_some_and(is_another_bills) {
                continue;
            }
            let paid = holder.filter(|it| it.paid_at.is_some());
            match bill.status {
                BillStatus::Open => assert_eq!(paid, None, "B3: a paid bill is still open"),
                BillStatus::Paid => assert!(paid.is_some(), "B3: nobody paid this bill"),
                _ => {}
            }
            if let Some(paid) = paid {
                assert_eq!(bill.amount_paid, paid.balance());
            }
            if let Some(open) = holder.filter(|it| it.status == Status::Open) {
                assert_eq!(
                    (bill.status, bill.amount, bill.payment_id.as_ref()),
                    (BillStatus::Open, open.amount, Some(&open.id)),
                    "B3: a payment is open for what its bill does not ask"
                );
            }
        }
    }

    /// By the gateway's ledger, no bill was paid twice unless a person was told.
    pub(super) async fn judge_charges_of_bills(&mut self) {
        for (bill, payments) in self.bills_with_payments().await {
            let attempts = payments
                .iter()
                .flat_map(|it| it.attempts.iter().map(move |at| (it, at)));
            let (mut quiet, mut reviewed) = (0, 0);
            for (payment, attempt) in attempts {
                let order = attempt.order_id.as_ref();
                let ledger = order.and_then(|it| self.shop.gateway.order(it.as_str()));
                if ledger.is_none_or(|it| it.remaining == 0) {
                    continue;
                }
                match payment.reviews.iter().any(|it| it.attempt_id == attempt.id) {
                    true => reviewed += 1,
                    false => quiet += 1,
                }
            }
            let is_closed = matches!(bill.status, BillStatus::Settled | BillStatus::Void);
            assert!(
                quiet + usize::from(is_closed) <= 1,
                "B3: a bill was paid twice, or after it was closed, without a review"
            );
            self.reach(&format!("bill {}", bill.status), true);
            self.reach("bill paid twice, with a review", quiet + reviewed > 1);
            self.reach(
                "money for a closed bill reviewed",
                is_closed && reviewed > 0,
            );
        }
    }
}
