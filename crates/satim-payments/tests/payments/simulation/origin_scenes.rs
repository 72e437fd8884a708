//! What may happen next to a bill or a link, besides all that may happen to its payment.

use satim_payments::Payment;

use super::acts::Act::*;
use super::carts::Origin;
use super::scenes::{Scene, Troubles};

const BILLS_BEFORE_MONEY: &[Scene] = &[
    &[Pay, Cheque],
    &[Pay, Void, Work, Person, Reopen],
    &[PagesStayOpen, Cheque, Pay, Callbacks, Work, Person, Reopen],
    &[PagesStayOpen, Void, Reopen, OpenAgain, Click, PayEveryPage],
    &[
        PagesStayOpen,
        Correct,
        OpenAgain,
        Click,
        PayEveryPage,
        Callbacks,
    ],
    &[Pay, ReadFault, Correct, OpenAgain, Click, Pay],
    &[Pay, Callbacks, Freeze, Cheque, Thaw],
    &[Change, Wait, OpenAgain, Click, PayEveryPage],
    &[Cheque, OpenAgain],
    &[Void, Customer],
    &[Reopen, OpenAgain],
];

const BILLS_WITH_MONEY: &[Scene] = &[
    &[OpenAgain, Click, Pay],
    &[Cheque],
    &[Correct],
    &[Person, Reopen],
];

const BILLS_WITH_RESTORES: &[Scene] = &[
    &[Pay, Restore, Cheque, Recover],
    &[Pay, Restore, Correct, Recover, OpenAgain, Click, Pay],
    &[Pay, Callbacks, Work, Restore, Recover, OpenAgain, Person],
    &[
        Cheque, Backup, Reopen, OpenAgain, Click, Pay, Restore, Recover,
    ],
];

const LINKS_BEFORE_MONEY: &[Scene] = &[
    &[Rival],
    &[Rival, Pay],
    &[OpenAgain, Click],
    &[Settle, Rival, Pay, Callbacks],
    &[Settle, Settle, Rival, OpenAgain],
    &[Pay, ReadFault, Settle, Settle, Rival],
    &[PagesStayOpen, Cancel, Rival, Pay, Callbacks, Work, Person],
    &[Pay, Cancel, Rival, Work, Person],
];

const LINKS_WITH_MONEY: &[Scene] = &[
    &[Rival],
    &[OpenAgain, Click],
    &[RefundAll, Work, Rival],
    &[RefundAll, Work, Rival, UndoRefund, Calm, Person],
    &[Rival, Work, Person],
];

const LINKS_WITH_RESTORES: &[Scene] = &[
    &[Pay, Restore, Rival, Recover, Rival],
    &[Backup, Cancel, Rival, Restore, Pay, Recover, Calm],
    &[Backup, RefundAll, Work, Rival, Restore, Recover, Calm],
];

/// The bill is closed, the link is full, or a recovery goes on.
pub(super) fn scenes_without_a_payment(troubles: Troubles) -> Vec<Scene> {
    match troubles.origin {
        Origin::Bill => vec![&[Reopen], &[Recover], &[Wait]],
        _ => vec![&[Settle, Settle], &[Recover], &[Wait]],
    }
}

/// Drawn about as often as all the others together, or a story would seldom meet one.
pub(super) fn scenes_of_origins(payment: &Payment, troubles: Troubles) -> Vec<Scene> {
    let (before_money, with_money, restores) = match troubles.origin {
        Origin::Shop => return Vec::new(),
        Origin::Bill => (BILLS_BEFORE_MONEY, BILLS_WITH_MONEY, BILLS_WITH_RESTORES),
        Origin::Link => (LINKS_BEFORE_MONEY, LINKS_WITH_MONEY, LINKS_WITH_RESTORES),
    };
    let usual = match payment.paid_at.is_none() && payment.review().is_none() {
        true => before_money,
        false => with_money,
    };
    [usual, if troubles.restores { restores } else { &[] }]
        .concat()
        .repeat(4)
}
