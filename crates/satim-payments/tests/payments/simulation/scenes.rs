//! What may happen next. Faults come with the request that they would hurt, or few would meet one.

use satim_payments::{Payment, Status};

use super::acts::Act::{self, *};
use super::carts::Origin;
use super::origin_scenes::scenes_of_origins;

/// Acts with no run of the worker between them, unless one is `Work`.
pub(super) type Scene = &'static [Act];

/// Which rare troubles a story has. One with all of them would seldom get far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Troubles {
    pub restores: bool,
    pub clocks: bool,
    pub three_calls: bool,
    /// Logins, passwords, endpoints and suspensions.
    pub changes: bool,
    pub origin: Origin,
}

const BEFORE_MONEY: &[Scene] = &[
    &[Customer],
    &[Customer],
    &[Customer, Callbacks],
    &[Customer, Callbacks],
    &[Customer, Callbacks, Freeze],
    &[Customer, Click],
    &[Refusal, Click],
    &[Refusal, Click, PayEveryPage],
    &[Refusal, ReadFault, Click, PayEveryPage],
    &[PayEveryPage, Callbacks],
    &[ReadFault, Customer, Callbacks],
    &[AcknowledgementFault, Pay, Callbacks],
    &[WrongCurrency, Pay, Callbacks, Work, Person],
    &[Customer, Console],
    &[Click, Customer],
    &[Callbacks, Freeze, Customer],
    &[ReadFault],
    &[ReadFault, Click],
    &[Refusal, RegistrationFault, Click, Click],
    &[Refusal, RegistrationOutage, Click],
    &[Refusal, Collision, Click],
    &[Change, Customer],
    &[Callbacks, Freeze, Change, Wait, Thaw],
    &[Change, Wait, Renew, Click, PayEveryPage],
    &[Change, Settle, Settle, Renew, Click],
    &[Cancel, Customer],
    &[StaleCancel],
    &[Operate],
    &[Person],
    &[RefundSetAside],
    &[Thaw],
    &[Restart],
    &[Wait],
];

const WITH_MONEY: &[Scene] = &[
    &[Operate],
    &[Operate, Operate],
    &[OperationFault, Operate],
    &[OperationFault, Operate],
    &[OperationFault, Operate, Freeze],
    &[OperationFault, Operate, Work, Calm, Person, Operate],
    &[OperationFault, Operate, Work, Settle, Person, AskAnew],
    &[Operate, Freeze],
    &[Operate, Freeze, Wait, Thaw],
    &[Operate, Freeze, Console],
    &[Operate, Restart],
    &[Callbacks, Freeze, Console, Wait],
    &[OperationFault, Person],
    &[Wait, Person],
    &[Person],
    &[Person, RefundSetAside],
    &[RefundAll, Work, UndoRefund],
    &[StaleRefund],
    &[Change, Renew],
    &[Customer],
    &[Click],
    &[Cancel],
    &[Callbacks],
    &[Console],
    &[ReadFault],
    &[Thaw],
    &[Wait],
    &[Wait],
];

/// A hold seldom lasts, so these are few and are drawn often.
const WITH_A_HOLD: &[Scene] = &[
    &[DroppedCapture, Operate, Work, Settle, Person, AskAnew],
    &[DroppedCapture, Operate, Work, Settle, Person, AskAnew],
    &[OperationFault, Cancel],
    &[FailedReversal, Cancel, Work, Settle, Cancel],
];

const CLOCKS_BEFORE_MONEY: &[Scene] = &[
    &[ClockStep, Pay, Calm],
    &[Refusal, ClockStep, Pay, Calm],
    &[SkewedInstance, Callbacks, Work, Pay, Calm],
    &[ClockStep, Click],
    &[SkewedInstance, Click],
];

const CLOCKS_WITH_MONEY: &[Scene] = &[
    &[LateFault, Operate, Work, ClockStep, Operate],
    &[LateFault, Operate, Work, SkewedInstance, Callbacks],
    &[ClockStep],
];

const RESTORES_BEFORE_MONEY: &[Scene] = &[
    &[Pay, Callbacks, Work, Restore, Click],
    &[Pay, Restore, Work, Click],
    &[Backup, Refusal, Click, Pay, Callbacks, Work, Restore, Click],
    &[
        Backup,
        Refusal,
        RegistrationFault,
        Click,
        Click,
        Pay,
        Restore,
        Click,
    ],
    &[Backup, Cancel, Click, Pay, Callbacks, Work, Restore],
    &[
        PagesStayOpen,
        Refusal,
        Click,
        Backup,
        Back,
        Pay,
        Callbacks,
        Work,
        PayEveryPage,
        Restore,
        Calm,
    ],
    &[Restore, Work, Pay, Calm],
    &[Restore, Recover, Click],
    &[
        Backup,
        Refusal,
        Click,
        Pay,
        Restore,
        StalledRecovery,
        Recover,
    ],
    &[Recover],
    &[Backup],
];

/// Nothing can be looked for, so an unpaid order stays lost until its number is drawn again.
const RESTORES_WITH_THREE_CALLS: &[Scene] = &[
    &[Backup, Refusal, Click, Refusal, Restore, Recover, Click],
    &[Backup, Refusal, Click, Restore, Recover, Click, Person],
    &[
        Backup, Refusal, Click, Refusal, Click, Restore, Recover, Click,
    ],
    &[Backup, Refusal, Click, Pay, Restore, Recover, Click],
];

const RESTORES_WITH_MONEY: &[Scene] = &[
    &[Backup, Operate, Work, Restore, AskAgain],
    &[Backup, LateFault, Operate, Work, Restore, AskAgain],
    &[Backup, LateFault, RefundPart, Work, Restore, AskAgain],
    &[Backup, LateFault, RefundPart, Work, Restore, AskAgain],
    &[
        Backup, LateFault, Operate, Work, Restore, Callbacks, Work, Calm, AskAgain,
    ],
    &[Operate, Backup, Work, Restore],
    &[Restore],
    &[Recover],
];

const CHANGES_BEFORE_MONEY: &[Scene] = &[
    &[NewTerminal, Follow, Pay, Callbacks],
    &[NewTerminal, Follow, Click, Customer],
    &[Refusal, NewTerminal, Follow, Click, PayEveryPage],
    &[
        Refusal,
        NewTerminal,
        Follow,
        Click,
        Lag,
        Pay,
        Callbacks,
        Work,
        Click,
    ],
    &[
        Refusal,
        NewTerminal,
        Follow,
        Click,
        Lag,
        Cancel,
        Settle,
        Settle,
        Follow,
    ],
    &[NewPassword, Pay, Callbacks, Work, Click, Follow],
    &[NewPassword, Wait],
    &[Suspend, Click, Pay, Callbacks],
    &[Suspend, Change, Wait, Renew],
    &[ToggleEndpoint, Pay, Callbacks],
    &[Pay, Callbacks, Freeze, ToggleEndpoint, Thaw],
    &[Follow],
    &[Resume],
];

const CHANGES_WITH_MONEY: &[Scene] = &[
    &[NewTerminal, Follow, Operate],
    &[OperationFault, Operate, Work, NewTerminal, Follow, Calm],
    &[Operate, Lag, Work, Settle, Follow],
    &[Operate, Freeze, NewPassword, Thaw],
    &[NewPassword, Operate, Work, Follow],
    &[Suspend, Operate],
    &[ToggleEndpoint, RefundPart, Work, ToggleEndpoint, RefundPart],
    &[Follow],
];

const CHANGES_WITH_RESTORES: &[Scene] = &[
    &[
        NewTerminal,
        Follow,
        Backup,
        Lag,
        Refusal,
        Click,
        Pay,
        Restore,
        Click,
    ],
    &[
        Backup,
        NewTerminal,
        Follow,
        Refusal,
        Click,
        Pay,
        Restore,
        Recover,
        Click,
    ],
    &[
        Backup,
        Refusal,
        Click,
        Pay,
        Restore,
        NewTerminal,
        Follow,
        Click,
    ],
];

pub(super) fn scenes(payment: &Payment, troubles: Troubles) -> Vec<Scene> {
    let (usual, clocks, restores, changes) = match (payment.status, payment.review()) {
        (Status::Open | Status::Cancelled | Status::Expired, None) => (
            BEFORE_MONEY,
            CLOCKS_BEFORE_MONEY,
            RESTORES_BEFORE_MONEY,
            CHANGES_BEFORE_MONEY,
        ),
        _ => (
            WITH_MONEY,
            CLOCKS_WITH_MONEY,
            RESTORES_WITH_MONEY,
            CHANGES_WITH_MONEY,
        ),
    };
    let kinds = [
        (usual, true),
        (clocks, troubles.clocks),
        (restores, troubles.restores),
        (changes, troubles.changes),
        (
            CHANGES_WITH_RESTORES,
            troubles.changes && troubles.restores && payment.status == Status::Open,
        ),
        (WITH_A_HOLD, payment.status == Status::Authorized),
        (
            RESTORES_WITH_THREE_CALLS,
            troubles.restores && troubles.three_calls && payment.status == Status::Open,
        ),
    ];
    let kinds = kinds.into_iter().filter(|(_, is_played)| *is_played);
    let usual = kinds.flat_map(|(scenes, _)| scenes).copied();
    usual.chain(scenes_of_origins(payment, troubles)).collect()
}
