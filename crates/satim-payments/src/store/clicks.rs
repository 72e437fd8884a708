//! The two changes of a click that also move the account's counter.

use std::sync::Arc;

use satim::RegisteredOrder;

use super::Store;
use super::change::AccountUse;
use super::commit::Ruling;
use crate::Error;
use crate::model::{Accounts, AttemptId, Payment, PaymentId};
use crate::rules::attempts::{self, Knowledge, Next};
use crate::rules::numbering::{self, Drawn};
use crate::rules::{Draft, recovery};

impl Store {
    /// A number is drawn in the transaction that stores its attempt, so a backup has both or neither.
    pub(crate) async fn click(
        self: &Arc<Self>,
        id: &PaymentId,
        knowledge: Knowledge,
    ) -> Result<(Payment, Next), Error> {
        let store = Arc::clone(self);
        let rule = move |mut draft: Draft, accounts: &mut Accounts| {
            let next = attempts::start(&mut draft, knowledge)?;
            recovery::ensure_over(accounts)?;
            let next = next.unwrap_or_else(|| store.begin_attempt(&mut draft, accounts));
            Ok((Ruling::on_request(draft), next))
        };
        self.apply(id, AccountUse::Change, rule).await
    }

    fn begin_attempt(&self, draft: &mut Draft, accounts: &mut Accounts) -> Next {
        let key = self.keys.present();
        // An attempt's id derives from its number, so a payment takes each once.
        loop {
            let drawn = numbering::draw(accounts.of(&key.account));
            let number = key.order_number(drawn.place);
            if draft
                .payment
                .attempts
                .iter()
                .all(|it| it.order_number != number)
            {
                attempts::begin(draft, &key.account, number);
                return Next::Register(drawn);
            }
        }
    }

    /// Gives the attempt's position, or why its page must not be handed out. Either is committed.
    pub(crate) async fn registered(
        self: &Arc<Self>,
        id: &PaymentId,
        attempt: &AttemptId,
        drawn: Drawn,
        order: RegisteredOrder,
    ) -> Result<(Payment, Result<usize, Error>), Error> {
        let (attempt, account) = (attempt.clone(), self.keys.present().account.clone());
        let rule = move |mut draft: Draft, accounts: &mut Accounts| {
            let form_url = order.form_url().as_str();
            let kept = attempts::registered(&mut draft, &attempt, order.order_id(), form_url);
            numbering::confirm(accounts.of(&account), drawn.place);
            Ok((Ruling::on_request(draft), kept))
        };
        self.apply(id, AccountUse::Change, rule).await
    }
}
