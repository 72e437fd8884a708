//! What is wrong with a bill's form. A fault travels by its name, so that any language can say it.

use satim::Currency;
use satim_billing::Error;
use satim_billing::limits::MAX_BILL_REFERENCE_CHARS;
use satim_payments::limits::{MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS, MAX_NOTE_CHARS};

use crate::text::typed_amount;
use crate::web::console::failure::Failure;
use crate::web::console::visit::Visit;

/// The bill is no longer as the form showed it.
pub(super) const STALE: &str = "bill-stale";

pub(super) struct Fault {
    /// The field beside which it is shown.
    pub field: &'static str,
    pub text: String,
}

/// Why the books refused a request. Any other error is a failure.
pub(super) fn name_of(error: Error) -> Result<&'static str, Failure> {
    Ok(match (error.code(), error.field()) {
        ("bill_changed" | "bill_not_open" | "bill_paid" | "bill_not_repeating", _) => STALE,
        // Its payment has just changed, or holds money.
        ("payment_changed" | "payment_not_open" | "payment_in_review", _) => STALE,
        ("reference_in_use", _) => "reference-in-use",
        ("merchant_suspended", _) => "suspended",
        (_, Some(field @ ("amount" | "reference" | "description" | "note" | "due_on"))) => field,
        (_, Some(field)) if field.starts_with("customer.") => &field["customer.".len()..],
        _ => return Err(error.into()),
    })
}

/// The fault that this visit names, in its language.
pub(super) fn of(visit: &Visit) -> Option<Fault> {
    let t = visit.t();
    let bad_text = |key, most: usize| t.with(key, &[("most", &most.to_string())]);
    let (field, text) = match visit.fault() {
        "amount-unclear" => {
            let unclear = typed_amount::read(visit.field("amount"), Currency::Dzd).err()?;
            ("amount", unclear.explain(t))
        }
        "amount" => ("amount", t.get("console-fault-amount")),
        "reference" => (
            "reference",
            bad_text("console-fault-reference", MAX_BILL_REFERENCE_CHARS),
        ),
        "reference-in-use" => ("reference", t.get("console-bill-fault-reference-in-use")),
        "description" => (
            "description",
            bad_text("console-fault-text", MAX_DESCRIPTION_CHARS),
        ),
        "note" => ("note", bad_text("console-fault-text", MAX_NOTE_CHARS)),
        "name" => ("name", bad_text("console-fault-text", MAX_NAME_CHARS)),
        "email" => ("email", t.get("console-bill-fault-email")),
        "phone" => ("phone", t.get("console-bill-fault-phone")),
        "due_on" => ("due_on", t.get("console-bill-fault-due-on")),
        "suspended" => ("amount", t.get("console-fault-suspended")),
        _ => return None,
    };
    Some(Fault { field, text })
}
