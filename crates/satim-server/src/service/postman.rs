//! Keeps a payment's e-mails in step with it: its receipt is queued when it is paid, if the
//! merchant wants that, and all of them go when it is erased (B4).

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use satim_inbox::Transaction;
use satim_payments::internal::{Follower, Transition};
use satim_payments::{Error, Payment};

use super::preferences::Preferences;
use crate::notices::mail::{erase_letters, letters};

#[derive(Debug)]
pub(super) struct Postman {
    pub has_a_mail_server: bool,
}

impl Follower for Postman {
    fn follow<'a>(
        &'a self,
        tx: &'a mut Transaction,
        transitions: &'a [Transition<'a>],
    ) -> BoxFuture<'a, Result<(), Error>> {
        // `paid_at` is set once, in this transaction, so the receipt is queued once.
        let is_just_paid = |it: &&Transition| {
            it.after.paid_at.is_some() && it.before.is_some_and(|it| it.paid_at.is_none())
        };
        let paid = transitions.iter().filter(is_just_paid).map(|it| it.after);
        let paid = Vec::from_iter(paid.filter(|it| it.customer_id.is_some()));
        async move {
            if self.has_a_mail_server
                && !paid.is_empty()
                && Preferences::read((&mut *tx).into()).await?.send_receipts
            {
                for payment in paid {
                    letters::queue_for_its_customer(tx, payment).await?;
                }
            }
            Ok(())
        }
        .boxed()
    }

    fn erase<'a>(
        &'a self,
        tx: &'a mut Transaction,
        payments: &'a [&'a Payment],
    ) -> BoxFuture<'a, Result<(), Error>> {
        erase_letters(tx, payments).boxed()
    }
}
