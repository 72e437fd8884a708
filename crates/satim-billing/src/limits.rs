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
/// The most open payments that a link's page gives one network. Many honest payers share the
/// address of their carrier.
pub const MAX_OPEN_PER_NETWORK: u32 = 50;
/// The most open payments that a link's page gives all its visitors together.
pub const MAX_OPEN_PER_LINK: u32 = 5000;

/// The longest reference of a bill, in characters. Its payments' references add a prefix to it.
pub const MAX_BILL_REFERENCE_CHARS: usize = 100;

/// The longest name of an import, in characters.
pub const MAX_IMPORT_NAME_CHARS: usize = 80;
/// The most uploads that a merchant has at once. One more takes the place of the oldest that waits.
pub const MAX_UPLOADS: usize = 8;
/// The most bills in a sheet.
pub const MAX_SHEET_ROWS: usize = 100_000;
/// The largest file of a sheet, in bytes.
pub const MAX_SHEET_BYTES: usize = 20 << 20;
/// The most bytes that an XLSX or ODS file may unpack to.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// The last column of a sheet in which a cell may be filled.
pub const MAX_SHEET_COLUMNS: usize = 256;
/// The most filled cells in a sheet.
pub const MAX_SHEET_CELLS: usize = 3_000_000;
/// The most text in all the cells of a sheet, in bytes of UTF-8.
pub const MAX_SHEET_TEXT_BYTES: usize = 40 << 20;
/// The longest cell of a sheet, in characters.
pub const MAX_CELL_CHARS: usize = 4000;
/// The most tabs in a workbook.
pub const MAX_TABS: usize = 200;
/// How many days before it is due the next bill of a series is made.
pub const SERIES_LEAD_DAYS: i8 = 10;
/// The most bills that a series makes at once, however many dates have passed. They are the latest.
pub const MAX_BILLS_TO_CATCH_UP: usize = 3;
/// The most changes that a bill's history gives.
pub const MAX_HISTORY_SHOWN: usize = 100;
