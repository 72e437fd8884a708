//! Where stories end up. A kind that no seed reaches is a kind that the simulation does not test.

use std::collections::BTreeMap;

use satim_payments::Payment;

const MUST_BE_REACHED: &[&str] = &[
    "payment authorized",
    "payment paid",
    "payment partially_refunded",
    "payment refunded",
    "payment reversed",
    "payment cancelled",
    "payment expired",
    "refund succeeded",
    "refund failed",
    "refund unknown",
    "capture succeeded",
    "capture failed",
    "reverse succeeded",
    "reverse failed",
    "review currency_mismatch",
    "review duplicate_payment",
    "review late_payment",
    "review inconsistent_reading",
    "review operation_unknown",
    "review possible_duplicate",
    "review recovered_order",
    "review lost_order",
    "review stuck_pending",
    "review closed as accept",
    "review closed as refund",
    "review closed as succeeded",
    "review closed as failed",
    "review closed as dismiss",
    "movement refund",
    "movement reversal",
    "movement payment set aside",
    "movement refund set aside",
    "movement payment internal",
    "worker overtaken",
    "page declined",
    "changed with a page out",
    "renewed in place",
    "renewed by a new payment",
    "paid on a terminal with three calls",
    "paid after the clock went back",
    "paid after the clock went forward",
    "paid on a skewed instance",
    "acknowledgement met an error",
    "error code, then succeeded",
    "error code, then failed without a person",
    "full refund undone",
    "order found by its number",
    "order found in the replaced database",
    "order adopted",
    "click held for a recovery",
    "expiry put off by a recovery",
    "lost refund asked for again",
    "failed refund asked for anew",
    "failed capture asked for anew",
    "stale confirmation refused",
    "stale cancellation refused",
    "money set aside refunded",
    "paid at another merchant",
    "paid under a later login",
    "paid despite a wrong password",
    "paid at a suspended merchant",
    "refunded under a former login",
    "click refused for a suspension",
    "restored after a new terminal",
    "event for a stored endpoint",
    "endpoint removed",
    "bill open",
    "bill paid",
    "bill settled",
    "bill void",
    "bill paid twice, with a review",
    "money for a closed bill reviewed",
    "reopened bill was paid",
    "lost bill tied to its found payment",
    "payment refused as bill_not_open",
    "payment refused as link_full",
    "payment refused as recovering",
    "link sold out",
    "money beyond a link's places reviewed",
    "late money refused a place",
];

pub(super) fn missing(reached: &BTreeMap<String, u64>) -> Vec<&'static str> {
    let all = MUST_BE_REACHED.iter().copied();
    all.filter(|ending| !reached.contains_key(*ending))
        .collect()
}

pub(super) fn of(payment: &Payment) -> impl Iterator<Item = String> {
    let operations =
        (payment.operations.iter()).map(|it| format!("{} {}", it.kind, it.status.as_str()));
    let reviews = payment
        .reviews
        .iter()
        .map(|it| format!("review {}", it.reason));
    let closures = payment.reviews.iter().filter_map(|it| it.closure.as_ref());
    let closures = closures.map(|it| format!("review closed as {}", it.resolution));
    operations
        .chain(reviews)
        .chain(closures)
        .chain([format!("payment {}", payment.status)])
}
