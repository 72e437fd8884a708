//! What may happen next. Faults come with the request that they would hurt, or few would meet one.

use satim_payments::{Payment, Status};

use self::Act::*;

#[derive(Clone, Copy)]
pub(super) enum Act {
    Click,
    Customer,
    Refusal,
    PayEveryPage,
    Callbacks,
    Operate,
    Cancel,
    Console,
    Person,
    ReadFault,
    OperationFault,
    Freeze,
    Thaw,
    Restart,
    Wait,
}

/// Acts with no run of the worker between them.
type Scene = &'static [Act];

const BEFORE_MONEY: &[Scene] = &[
    &[Customer],
    &[Customer],
    &[Customer, Callbacks],
    &[Customer, Callbacks],
    &[Customer, Callbacks, Freeze],
    &[Customer, Click],
    &[Refusal, Click],
    &[Refusal, Click, PayEveryPage],
    &[PayEveryPage, Callbacks],
    &[ReadFault, Customer, Callbacks],
    &[Customer, Console],
    &[Click, Customer],
    &[Callbacks, Freeze, Customer],
    &[ReadFault],
    &[ReadFault, Click],
    &[Cancel, Customer],
    &[Operate],
    &[Person],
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
    &[Operate, Freeze],
    &[Operate, Freeze, Wait, Thaw],
    &[Operate, Freeze, Console],
    &[Operate, Restart],
    &[Callbacks, Freeze, Console, Wait],
    &[OperationFault, Person],
    &[Wait, Person],
    &[Person],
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

pub(super) fn scenes(payment: &Payment) -> &'static [Scene] {
    match (payment.status, payment.review()) {
        (Status::Open | Status::Cancelled | Status::Expired, None) => BEFORE_MONEY,
        _ => WITH_MONEY,
    }
}
