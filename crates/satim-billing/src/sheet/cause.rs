//! What is wrong with a row. No cause repeats a customer's details.

use std::fmt;

use satim::Amount;

use super::Role;
use crate::bills::DUE_YEARS;
use crate::limits::MAX_SHEET_ROWS;
use crate::typed::amount::Unclear;

/// One fault, where the person will find it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowError {
    /// The number that the spreadsheet shows.
    pub row: u32,
    /// The header as it is written, or else the letter. None if no one column is at fault.
    pub column: Option<String>,
    pub cause: Cause,
}

/// Why a row is not a bill. The text says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    MissingColumn {
        role: Role,
    },
    /// Each of `columns` is a header and its letter.
    SeveralColumns {
        role: Role,
        columns: Vec<String>,
    },
    NoBills,
    TooManyRows,
    /// A line of a text file is longer than its header, so its values may have moved.
    ExtraCells,
    UnclearTotal,
    ErrorCell,
    TooLong {
        most: usize,
    },
    ControlCharacters,
    /// The file was saved in an encoding that lacks the letters.
    LostLetters,
    MissingReference,
    RepeatedReference {
        first_row: u32,
    },
    ReferenceIsRounded,
    ReferenceIsDate,
    /// Another bill has this reference. `field` is `amount`, `due_on`, `customer` or `description`.
    ReferenceInUse {
        field: &'static str,
    },
    MissingAmount,
    Amount(Unclear),
    /// The terminal's minimum, or its refusal of centimes.
    AmountNotAccepted,
    Email,
    Phone,
    Language,
    UnreadableDate,
    NoSuchDate,
    DateOutOfRange,
    MonthFirst,
    /// The date could be read both ways, and the one in `proof_row` has its month first.
    AmbiguousDate {
        proof_row: u32,
    },
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const AS_TEXT: &str = "Format the column as text, and type the reference again.";
        const DATE: &str = "Write it like 25/01/2030 or 2030-01-25.";
        let words = |name: &str| name.replace("due_on", "due date").replace('_', " ");
        match self {
            Self::MissingColumn { role } => write!(
                f,
                "No column has the {}. Choose one, or give it the header \"{role}\".",
                words(&role.to_string())
            ),
            Self::SeveralColumns { role, columns } => write!(
                f,
                "Several columns could have the {}: {}. Choose one, or rename the others.",
                words(&role.to_string()),
                columns.join(", ")
            ),
            Self::NoBills => write!(
                f,
                "The sheet has no bills. Write one on each row under the header."
            ),
            Self::TooManyRows => write!(
                f,
                "The sheet has more than {MAX_SHEET_ROWS} bills. Split it into several files."
            ),
            Self::ExtraCells => write!(
                f,
                "The row has more cells than the header. Put quotation marks around a value that has a comma or a semicolon, or save the sheet as XLSX."
            ),
            Self::UnclearTotal => write!(
                f,
                "The row looks like a total, but is not the sum of the rows above it. Delete it. If it is a bill, give it a reference and its customer's name."
            ),
            Self::ErrorCell => write!(
                f,
                "The cell shows an error or #### instead of a value. Correct its formula, or type the value."
            ),
            Self::TooLong { most } => {
                write!(f, "The text has more than {most} characters. Shorten it.")
            }
            Self::ControlCharacters => write!(
                f,
                "The cell has invisible control characters. Type it again."
            ),
            Self::LostLetters => write!(
                f,
                "Letters became question marks when the file was saved. Save the original as XLSX, or as CSV UTF-8."
            ),
            Self::MissingReference => write!(
                f,
                "The reference is missing. Give each bill its own, or delete the row if it is not a bill."
            ),
            Self::RepeatedReference { first_row } => write!(
                f,
                "The reference is a duplicate: row {first_row} already has it. Give each bill its own."
            ),
            Self::ReferenceIsRounded => write!(
                f,
                "The spreadsheet took the reference for a number, and may have lost digits. {AS_TEXT}"
            ),
            Self::ReferenceIsDate => write!(
                f,
                "The spreadsheet took the reference for a date. {AS_TEXT}"
            ),
            Self::ReferenceInUse { field } => write!(
                f,
                "A bill with this reference already exists, and its {} is different. Correct that bill, or use another reference.",
                words(field)
            ),
            Self::MissingAmount => write!(
                f,
                "The amount is missing. Write it, or delete the row if nothing is owed."
            ),
            Self::Amount(Unclear::Unreadable) => write!(
                f,
                "The amount cannot be read. Write it in dinars, like 1500 or 1500.50."
            ),
            Self::Amount(Unclear::Ambiguous { whole, rest }) => write!(
                f,
                "The amount is ambiguous: {whole}{rest}, or {whole} and some centimes? Write {whole}{rest} with no separator, or two decimals at most."
            ),
            Self::Amount(Unclear::TooManyDecimals) => write!(
                f,
                "The amount has more than two decimals, even if the cell shows fewer. Round it."
            ),
            Self::Amount(Unclear::NotPositive) => write!(
                f,
                "The amount must be more than zero. Delete the row if nothing is owed."
            ),
            Self::Amount(Unclear::TooLarge) => write!(
                f,
                "The amount cannot be more than {}. Correct it.",
                Amount::MAX
            ),
            Self::AmountNotAccepted => write!(
                f,
                "The amount is under the minimum of a card payment, or has centimes that the terminal does not accept. Correct it."
            ),
            Self::Email => write!(
                f,
                "The e-mail address is not valid. Write one address, such as client@example.dz, or leave the cell empty."
            ),
            Self::Phone => write!(
                f,
                "The phone number is not valid. Write one number, such as 0550 00 00 00, or leave the cell empty."
            ),
            Self::Language => write!(
                f,
                "The language is not known. Write fr, ar or en, or leave the cell empty."
            ),
            Self::UnreadableDate => write!(f, "The date cannot be read. {DATE}"),
            Self::NoSuchDate => write!(f, "The date does not exist. Check its day and its month."),
            Self::DateOutOfRange => write!(
                f,
                "The date must be in a year from {} to {}. Correct its year.",
                DUE_YEARS.start(),
                DUE_YEARS.end()
            ),
            Self::MonthFirst => write!(f, "The date has its month before its day. {DATE}"),
            Self::AmbiguousDate { proof_row } => write!(
                f,
                "The date is ambiguous, because the one in row {proof_row} has its month before its day. {DATE}"
            ),
        }
    }
}

impl fmt::Display for RowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.column {
            Some(column) => write!(f, "Row {}, column {column:?}: {}", self.row, self.cause),
            None => write!(f, "Row {}: {}", self.row, self.cause),
        }
    }
}

impl std::error::Error for RowError {}
