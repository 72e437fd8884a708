//! The two changes of a click that also move the account's counter.

use satim::RegisteredOrder;
use satim_inbox::retry_on_deadlock;

use super::Store;
use crate::Error;
use crate::model::{Account, AttemptId, Payment, PaymentId};
use crate::rules::attempts::{self, Knowledge, Next};
use crate::rules::numbering::{self, Drawn};
use crate::rules::recovery;

impl Store {
    /// A number is drawn in the transaction that stores its attempt, so a backup has both or neither.
    pub(crate) async fn click(
        &self,
        id: &PaymentId,
        knowledge: Knowledge,
    ) -> Result<(Payment, Next), Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let mut draft = self.draft(&mut tx, id).await?;
            let next = match attempts::start(&mut draft, knowledge)? {
                None => {
                    let draw = |account: &mut Account| {
                        recovery::ensure_over(account)?;
                        // An attempt's id derives from its number, so a payment takes each once.
                        loop {
                            let drawn = numbering::draw(account);
                            let number = self.key.order_number(drawn.place);
                            if draft
                                .payment
                                .attempts
                                .iter()
                                .all(|it| it.order_number != number)
                            {
                                return Ok((drawn, number));
                            }
                        }
                    };
                    let (drawn, number) = self.change_account_in(&mut tx, draw).await?;
                    attempts::begin(&mut draft, number);
                    Next::Register(drawn)
                }
                Some(next) => {
                    recovery::ensure_over(&self.read_account((&mut tx).into(), false).await?)?;
                    next
                }
            };
            Ok((self.commit(tx, draft).await?, next))
        })
        .await
    }

    /// Gives the attempt's position, or why its page must not be handed out. Either is committed.
    pub(crate) async fn registered(
        &self,
        id: &PaymentId,
        attempt: &AttemptId,
        drawn: Drawn,
        order: &RegisteredOrder,
    ) -> Result<(Payment, Result<usize, Error>), Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let mut draft = self.draft(&mut tx, id).await?;
            let kept = attempts::registered(
                &mut draft,
                attempt,
                order.order_id(),
                order.form_url().as_str(),
            );
            let confirm = |account: &mut Account| {
                numbering::confirm(account, drawn.place);
                Ok(())
            };
            self.change_account_in(&mut tx, confirm).await?;
            Ok((self.commit(tx, draft).await?, kept))
        })
        .await
    }
}
