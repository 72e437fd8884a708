//! Words, dates and amounts, as people read and type them.

pub(crate) mod dates;
pub(crate) mod digits;
pub(crate) mod direction;
pub(crate) mod embedded;
pub(crate) mod i18n;
pub(crate) mod import_report;
pub(crate) mod money;
pub(crate) mod sheet;
pub(crate) mod typed_amount;
