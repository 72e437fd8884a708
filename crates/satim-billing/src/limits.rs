//! The limits on input.

/// The longest title of a link, in characters.
pub const MAX_TITLE_CHARS: usize = 120;
/// The most amounts that a link suggests.
pub const MAX_SUGGESTED_AMOUNTS: usize = 6;
/// The most fields that a link asks its payers to fill in.
pub const MAX_FIELDS: usize = 5;
/// The longest label of a field, in characters.
pub const MAX_LABEL_CHARS: usize = 60;
/// The longest answer in a field, in characters.
pub const MAX_ANSWER_CHARS: usize = 200;
/// The most that a link may let one payer take.
pub const MAX_QUANTITY: u32 = 100;
/// The most places of a link that has a limit.
pub const MAX_PLACES: u32 = 1_000_000;

/// The longest reference of a bill, in characters. Its payments' references add a prefix to it.
pub const MAX_BILL_REFERENCE_CHARS: usize = 100;

/// The longest name of an import, in characters.
pub const MAX_IMPORT_NAME_CHARS: usize = 80;
/// The most uploads that a merchant has at once. One more takes the place of the oldest that waits.
pub const MAX_UPLOADS: usize = 8;
