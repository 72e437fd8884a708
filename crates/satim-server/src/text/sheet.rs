//! The media type of a sheet, and what is wrong with one in the reader's language.

use satim_billing::limits::{
    MAX_CELL_CHARS, MAX_SHEET_BYTES, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES,
};
use satim_billing::sheet::{Cause, Role, Unreadable};
use satim_billing::typed::amount::Unclear;

use super::i18n::Translator;
use super::{digits, typed_amount};

/// The media type of a workbook.
pub(crate) const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// What a column with this role is called. Each name is also a header that is recognised.
pub(crate) fn role_name(role: Role, t: Translator) -> String {
    t.get(match role {
        Role::Reference => "console-sheet-role-reference",
        Role::Name => "console-sheet-role-name",
        Role::FirstName => "console-sheet-role-first-name",
        Role::Email => "console-sheet-role-email",
        Role::Phone => "console-sheet-role-phone",
        Role::Amount => "console-sheet-role-amount",
        Role::DueOn => "console-sheet-role-due-on",
        Role::Description => "console-sheet-role-description",
        Role::Language => "console-sheet-role-language",
    })
}

pub(crate) fn explain(cause: &Cause, t: Translator) -> String {
    let with_row = |key, row: &u32| t.with(key, &[("row", &row.to_string())]);
    match cause {
        Cause::MissingColumn { role } => t.with(
            "console-sheet-missing-column",
            &[("role", &role_name(*role, t))],
        ),
        Cause::SeveralColumns { role, columns } => t.with(
            "console-sheet-several-columns",
            &[
                ("role", &role_name(*role, t)),
                ("columns", &columns.join(", ")),
            ],
        ),
        Cause::NoBills => t.get("console-sheet-no-bills"),
        Cause::TooManyRows => explain_unreadable(&Unreadable::TooManyRows, t),
        Cause::ExtraCells => t.get("console-sheet-extra-cells"),
        Cause::UnclearTotal => t.get("console-sheet-unclear-total"),
        Cause::ErrorCell => t.get("console-sheet-error-cell"),
        Cause::TooLong { most } => t.with("console-sheet-too-long", &[("most", &most.to_string())]),
        Cause::ControlCharacters => t.get("console-sheet-control-characters"),
        Cause::LostLetters => t.get("console-sheet-lost-letters"),
        Cause::MissingReference => t.get("console-sheet-missing-reference"),
        Cause::RepeatedReference { first_row } => {
            with_row("console-sheet-repeated-reference", first_row)
        }
        Cause::ReferenceIsRounded => t.get("console-sheet-reference-rounded"),
        Cause::ReferenceIsDate => t.get("console-sheet-reference-date"),
        Cause::ReferenceInUse { field } => t.get(match *field {
            "amount" => "console-sheet-in-use-amount",
            "due_on" => "console-sheet-in-use-due-on",
            "customer" => "console-sheet-in-use-customer",
            "description" => "console-sheet-in-use-description",
            _ => "console-sheet-in-use",
        }),
        Cause::MissingAmount => t.get("console-sheet-missing-amount"),
        Cause::Amount(Unclear::TooManyDecimals) => t.get("console-sheet-amount-decimals"),
        Cause::Amount(Unclear::NotPositive) => t.get("console-sheet-amount-not-positive"),
        Cause::Amount(unclear) => typed_amount::Unclear(unclear.clone()).explain(t),
        Cause::AmountNotAccepted => t.get("console-sheet-amount-not-accepted"),
        Cause::Email => t.get("console-sheet-email"),
        Cause::Phone => t.get("console-sheet-phone"),
        Cause::Language => t.get("console-sheet-language"),
        Cause::UnreadableDate => t.get("console-sheet-unreadable-date"),
        Cause::NoSuchDate => t.get("console-sheet-no-such-date"),
        Cause::DateOutOfRange => t.get("console-sheet-date-out-of-range"),
        Cause::MonthFirst => t.get("console-sheet-month-first"),
        Cause::AmbiguousDate { proof_row } => with_row("console-sheet-ambiguous-date", proof_row),
    }
}

pub(crate) fn explain_unreadable(unreadable: &Unreadable, t: Translator) -> String {
    let figure = |most: u64| digits::grouped(most, '\u{a0}');
    let at_most = |key, most: u64| t.with(key, &[("most", &figure(most))]);
    let at_cell = |key, cell: &str, most: usize| {
        t.with(key, &[("cell", cell), ("most", &figure(most as u64))])
    };
    match unreadable {
        Unreadable::Empty => t.get("console-sheet-empty"),
        Unreadable::TooLarge => at_most("console-sheet-too-large", MAX_SHEET_BYTES as u64 >> 20),
        Unreadable::TooLargeUnpacked => {
            at_most("console-sheet-too-large-unpacked", MAX_UNPACKED_BYTES >> 20)
        }
        Unreadable::TooManyRows => at_most("console-sheet-too-many-rows", MAX_SHEET_ROWS as u64),
        Unreadable::TooManyColumns { cell } => {
            at_cell("console-sheet-too-many-columns", cell, MAX_SHEET_COLUMNS)
        }
        Unreadable::CellTooLong { cell } => {
            at_cell("console-sheet-cell-too-long", cell, MAX_CELL_CHARS)
        }
        Unreadable::TooMuchContent => t.get("console-sheet-too-much-content"),
        Unreadable::OldFormat => t.get("console-sheet-old-format"),
        Unreadable::Password => t.get("console-sheet-password"),
        Unreadable::Pdf => t.get("console-sheet-pdf"),
        Unreadable::Image => t.get("console-sheet-image"),
        Unreadable::NotASheet => t.get("console-sheet-not-a-sheet"),
        Unreadable::Damaged => t.get("console-sheet-damaged"),
        Unreadable::Encoding => t.get("console-sheet-encoding"),
        Unreadable::OpenQuote { row } => {
            t.with("console-sheet-open-quote", &[("row", &row.to_string())])
        }
        Unreadable::NoSuchTab { tab } => t.with("console-sheet-no-such-tab", &[("tab", tab)]),
    }
}
