//! The steps that scenes are made of. `Story::act` plays them.

use self::Act::*;

#[derive(Clone, Copy)]
pub(super) enum Act {
    Click,
    Customer,
    Pay,
    Refusal,
    PayEveryPage,
    Back,
    Callbacks,
    Operate,
    RefundPart,
    RefundAll,
    AskAgain,
    AskAnew,
    Cancel,
    Change,
    Renew,
    Collision,
    FailedReversal,
    Console,
    Person,
    StaleRefund,
    StaleCancel,
    RefundSetAside,
    ReadFault,
    RegistrationFault,
    RegistrationOutage,
    PagesStayOpen,
    AcknowledgementFault,
    OperationFault,
    LateFault,
    DroppedCapture,
    WrongCurrency,
    UndoRefund,
    Freeze,
    Thaw,
    Restart,
    Work,
    Wait,
    Settle,
    Calm,
    ClockStep,
    SkewedInstance,
    Backup,
    Restore,
    Recover,
    StalledRecovery,
    NewTerminal,
    NewPassword,
    Suspend,
    Resume,
    ToggleEndpoint,
    Follow,
    Lag,
    OpenAgain,
    Cheque,
    Void,
    Reopen,
    Correct,
    Rival,
}

impl Act {
    pub(super) fn needs_a_payment(self) -> bool {
        matches!(
            self,
            Click
                | Operate
                | RefundPart
                | RefundAll
                | AskAgain
                | AskAnew
                | Cancel
                | Change
                | Renew
                | Person
                | StaleRefund
                | StaleCancel
                | RefundSetAside
                | RegistrationOutage
                | OperationFault
                | LateFault
                | StalledRecovery
        )
    }
}
