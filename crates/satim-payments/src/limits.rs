//! The limits on input, and on what one payment holds.

/// The longest reference, in characters.
pub const MAX_REFERENCE_CHARS: usize = 128;
/// The longest description, in characters.
pub const MAX_DESCRIPTION_CHARS: usize = 512;
/// The most JSON text that a payment's metadata may hold.
pub const MAX_METADATA_BYTES: usize = 8 * 1024;
/// How deeply metadata may nest. Events carry it, and the shop's JSON parser must read them.
pub const MAX_METADATA_DEPTH: usize = 32;
/// The most gateway pages that one payment gets, so that a link cannot be used to try stolen cards.
/// A renewal gives as many again.
pub const MAX_ATTEMPTS: usize = 10;
/// The most gateway pages that one payment gets however often it is renewed, so that it stays small.
pub const MAX_ATTEMPTS_WITH_RENEWALS: usize = 50;
/// The most operations that one payment takes, so that a payment and its events stay small.
pub const MAX_OPERATIONS: usize = 100;
/// The longest idempotency key, in characters.
pub const MAX_IDEMPOTENCY_KEY_CHARS: usize = 255;
/// The longest note on a review, or reason for a refund, in characters.
pub const MAX_NOTE_CHARS: usize = 1000;
/// The most payments on one page of a list.
pub const MAX_PAGE_SIZE: usize = 100;
/// The longest name of a customer or of an item, in characters.
pub const MAX_NAME_CHARS: usize = 200;
/// The most items of one payment.
pub const MAX_ITEMS: usize = 200;
/// How much of a payment's customer, answers and items a search looks at, in that order.
pub const MAX_SEARCHED_BYTES: usize = 8 * 1024;
/// Movements in one page of the journal.
pub const MAX_MOVEMENTS_A_PAGE: usize = 1000;
