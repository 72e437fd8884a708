use jiff::Timestamp;

use super::{CustomerId, Status};

/// Which payments to list. Each condition that is set must hold; the default is all payments.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// Exactly this reference.
    pub reference: Option<String>,
    /// Exactly this text as the id, the reference, an order number or an order id.
    pub search: Option<String>,
    /// What a person typed: any part of the reference, of the customer's name, e-mail address or
    /// phone number, of an item's name or of an answer; or a whole id, order number, order id or
    /// approval code. Spaces, accents, invisible marks and the script of digits make no difference.
    /// Nor does letter case, except in an order id.
    pub matching: Option<String>,
    /// Of this customer.
    pub customer_id: Option<CustomerId>,
    /// This status.
    pub status: Option<Status>,
    /// With an open review, or with none.
    pub in_review: Option<bool>,
    /// With an operation whose outcome is unknown.
    pub unknown_operation: bool,
    /// With money at the gateway that its totals leave out: see [`Payment::set_aside`](crate::Payment::set_aside).
    pub set_aside: bool,
    /// Created at this time or later.
    pub created_from: Option<Timestamp>,
    /// Created before this time.
    pub created_before: Option<Timestamp>,
}
