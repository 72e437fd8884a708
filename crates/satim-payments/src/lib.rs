//! SATIM payments, refunds and holds whose books always match the gateway.
//!
//! It is for a Rust shop that wants, in its own process and database, what the `satim` service
//! gives: every payment reaches it as exactly one `payment.paid` event or as a [`Review`], and no
//! refund is sent twice, whatever crashes or times out.
//!
//! [`Payments`] is what you call, and [`Payment`] is what you get. A worker reads the gateway and
//! publishes events to your outbox. Each reads as a [`PaymentEvent`], whose data is a
//! [`PaymentSnapshot`]. `examples/bookshop.rs` ships an order on `payment.paid`.
//!
//! ```no_run
//! use satim_inbox::{Outbox, Worker};
//! use satim_payments::{NewPayment, Payments};
//!
//! # async fn shop(client: satim::Client, outbox: Outbox) -> Result<(), Box<dyn std::error::Error>> {
//! let payments = Payments::builder(client, "https://shop.example.dz").open(outbox.clone()).await?;
//! let worker = payments.register_job(Worker::new(outbox.database().clone()))?;
//! tokio::spawn(worker.deliver(&outbox)?.run(std::future::pending()));
//!
//! let payment = payments.create(NewPayment::new("order-1042", "1500".parse()?)).await?.payment;
//! let page = payments.start_attempt(&payment.id).await?;
//! println!("Send the customer to {}", page.form_url);
//! # Ok(()) }
//! ```
//!
//! Times and dates are jiff 1's, and streams are futures 0.3's.
//!
//! Names such as P5 are the invariants listed in the project's `docs/ARCHITECTURE.md`.

mod error;
mod job;
pub mod limits;
mod model;
mod report;
mod rules;
mod service;
mod store;

pub use error::{Error, ErrorKind};
pub use model::{
    ALGIERS, Answer, Attempt, AttemptId, Attention, BillId, Capture, Customer, CustomerDetails,
    CustomerId, DayTotals, EntryKind, EventType, Evidence, Filter, Item, LinkId, Metadata,
    Movement, MovementId, MovementKind, Operation, OperationId, OperationKind, OperationStatus,
    Payment, PaymentChanges, PaymentEvent, PaymentId, PaymentSnapshot, Period, Recovery,
    RecoveryObstacle, Resolution, Review, ReviewClosure, ReviewId, ReviewReason, SetAside,
    SignedAmount, Status, Terms, TimelineEntry, Total, UnpayableReason,
};
#[doc(hidden)]
pub use model::{AppOverview, JournalDay, Sums, Takings, Unsettled, search_text::folded};
pub use report::{CsvStyle, Finding, FindingKind, MovementList, Reconciled};
pub use service::{
    Adopted, Created, NewOperation, NewPayment, PaymentList, PaymentPage, Payments,
    PaymentsBuilder, Synced,
};
#[doc(hidden)]
pub use store::{
    MIGRATIONS, app_of_checkout_token, expect_refunds_from_a_copy, has_orders, migrate,
    overview_of_apps, unsettled,
};

/// What `satim-billing` and the server build on. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::model::contact;
    pub use crate::model::return_scheme;
    pub use crate::report::{as_text, csv_chunk, csv_money, csv_time};
    pub use crate::rules::refund_lines::BadChoice;
    pub use crate::service::{DEFAULT_READS_PER_SECOND, Origin, text};
    pub use crate::store::{
        Columns, Follower, Recognised, Transition, as_stored, centimes, rows_of, to_json,
    };
    pub use crate::store::{ERASED_A_COMMIT, Erased, Step, let_others_write};
    pub use crate::store::{MOVEMENT_COLUMNS, read_movement};
    pub use crate::store::{Waiter, Waiting, waiting_in_apps};
}
