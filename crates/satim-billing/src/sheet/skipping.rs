//! Rows that are certainly not bills: totals, repeated headers and notes.
//!
//! A row that is skipped wrongly is a debt that nobody asks for. So a row in doubt stays, and gets
//! a message.

use std::sync::LazyLock;

use satim::Balance;

use super::grid::{Cell, Kind, Row};
use super::values::{self, words};
use super::{Mapping, Role, Sheet};
use crate::limits::MAX_SHEET_ROWS;

static WORDS_FOR_TOTAL: LazyLock<Vec<String>> = LazyLock::new(|| {
    words("total totaux totals subtotal soustotal somme sum المجموع الإجمالي").collect()
});
/// They may stand beside a word for a total, and name nobody.
static WORDS_BESIDE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let beside = "sous sub grand général global montant amount net à payer dû due ttc da dzd \
                  العام الكلي الفرعي الجزئي المبلغ دج";
    words(beside).collect()
});

#[derive(PartialEq)]
pub(super) enum Verdict {
    Bill,
    Skip,
    UnclearTotal,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Label {
    None,
    /// "Total classe 2B", and also the company "Total Énergies".
    WithOtherWords,
    /// "Total", "Sous-total" or "المجموع العام".
    Plain,
}

/// Judges the rows in their order, because a total is known by the rows above it.
pub(super) struct Sieve<'a> {
    header: Option<Row<'a>>,
    all: Sum,
    /// Since the last total, header or note.
    section: Sum,
    references_have_spaces: bool,
    references_lack_digits: bool,
}

#[derive(Default)]
struct Sum {
    centimes: u64,
    rows: usize,
    /// A row's amount cannot be read. Nothing is created until it can, and then the sum is known.
    is_unknown: bool,
}

impl Sum {
    fn add(&mut self, centimes: Option<u64>) {
        self.centimes += centimes.unwrap_or_default();
        self.rows += 1;
        self.is_unknown |= centimes.is_none();
    }
}

impl<'a> Sieve<'a> {
    pub(super) fn new(sheet: &'a Sheet, mapping: &Mapping) -> Self {
        Self {
            header: mapping.header_row.and_then(|it| sheet.grid.row(it)),
            all: Sum::default(),
            section: Sum::default(),
            references_have_spaces: false,
            references_lack_digits: false,
        }
    }

    pub(super) fn judge(&mut self, row: Row, mapping: &Mapping) -> Verdict {
        let cell = |role| row.cell(mapping.column(role)?);
        if Role::ALL
            .iter()
            .all(|role| cell(*role).is_none_or(values::means_nothing))
        {
            return Verdict::Skip;
        }
        let centimes = cell(Role::Amount).and_then(|it| values::amount(it).ok());
        let centimes = centimes.map(|it| Balance::from(it).centimes());
        let verdict = if self.repeats_header(row, mapping) || self.is_note(row, mapping) {
            Verdict::Skip
        } else {
            self.as_total(row, mapping, centimes)
        };
        if verdict == Verdict::Bill {
            self.all.add(centimes);
            self.section.add(centimes);
            self.references_have_spaces |= cell(Role::Reference).is_some_and(has_space);
            self.references_lack_digits |= cell(Role::Reference).is_some_and(lacks_digits);
        } else {
            self.section = Sum::default();
        }
        verdict
    }

    fn repeats_header(&self, row: Row, mapping: &Mapping) -> bool {
        let is_repeated = |column: usize| {
            let (header, cell) = (self.header?.cell(column)?, row.cell(column)?);
            let is_word = !cell.shown.starts_with(char::is_numeric);
            Some(is_word && words(header.shown).eq(words(cell.shown)))
        };
        // The amount comes first, because it sets nearly every row apart. If columns have changed
        // places under the new header, it is not skipped, and so the sheet is refused.
        let is_same = |role: &Role| mapping.column(*role).and_then(is_repeated);
        is_same(&Role::Amount) == Some(true)
            && Role::ALL.iter().all(|role| is_same(role) != Some(false))
    }

    /// A few words alone where a reference would be, such as "Classe 2B" or "Fait à Alger".
    fn is_note(&self, row: Row, mapping: &Mapping) -> bool {
        let reference = mapping.column(Role::Reference).and_then(|it| row.cell(it));
        let has_a_word =
            |it: Cell| words(it.shown).any(|word| word.chars().all(char::is_alphabetic));
        row.cells().len() == 1
            && !self.references_have_spaces
            && reference.is_some_and(|it| has_space(it) && has_a_word(it))
    }

    fn as_total(&self, row: Row, mapping: &Mapping, centimes: Option<u64>) -> Verdict {
        let cell = |role| row.cell(mapping.column(role)?);
        let reference = cell(Role::Reference).map(label);
        let is_somebody_s = || {
            cell(Role::Email).is_some_and(|it| it.shown.contains('@'))
                || cell(Role::Phone).is_some_and(|it| values::phone(it).is_ok())
                || cell(Role::DueOn).is_some_and(|it| values::date(it, None).is_ok())
        };
        let sums = [&self.section, &self.all];
        let is_sum_of = |least: usize| {
            let mut sums = sums.iter().filter(|it| it.rows >= least);
            sums.any(|it| it.is_unknown || Some(it.centimes) == centimes)
        };
        let names = [Role::Name, Role::FirstName].map(cell);
        let has_name = names.iter().any(Option::is_some);
        if reference == Some(Label::None) {
            // The numbers were dragged down to the total.
            let is_named_total =
                has_name && names.iter().flatten().all(|it| label(*it) == Label::Plain);
            // Its words are none of ours: "Net à payer".
            let is_only_words = !has_name
                && !self.references_lack_digits
                && cell(Role::Reference).is_some_and(lacks_digits)
                && cell(Role::Description).is_none();
            return if !(is_named_total || is_only_words) || is_somebody_s() {
                Verdict::Bill
            } else if centimes.is_some() && is_sum_of(2) {
                Verdict::Skip
            } else if is_named_total {
                Verdict::UnclearTotal
            } else {
                Verdict::Bill
            };
        }
        if is_somebody_s() {
            return Verdict::Bill;
        }
        let labels = row.cells().map(|(_, cell)| label(cell));
        let label = labels.fold(Label::None, |a, b| if b > a { b } else { a });
        let is_certain = match label {
            Label::None => {
                let is_bare = !has_name && cell(Role::Description).is_none();
                is_bare && centimes.is_some() && is_sum_of(2)
            }
            _ if cell(Role::Amount).is_none() => true,
            Label::Plain if !has_name => true,
            _ => is_sum_of(1),
        };
        if is_certain {
            Verdict::Skip
        } else if label == Label::None || (reference.is_some() && has_name) {
            Verdict::Bill
        } else {
            Verdict::UnclearTotal
        }
    }
}

fn has_space(cell: Cell) -> bool {
    cell.shown.contains(char::is_whitespace)
}

fn lacks_digits(cell: Cell) -> bool {
    !cell.shown.contains(char::is_numeric)
}

fn label(cell: Cell) -> Label {
    // "TOTAL-2030" is a reference.
    let is_code = !has_space(cell) && cell.shown.contains(char::is_numeric);
    if is_code || !matches!(cell.kind, Kind::Text | Kind::Untyped) {
        return Label::None;
    }
    let mut words = words(cell.shown).filter(|it| !WORDS_BESIDE.contains(it));
    if !words.next().is_some_and(|it| WORDS_FOR_TOTAL.contains(&it)) {
        Label::None
    } else if words.all(|it| WORDS_FOR_TOTAL.contains(&it)) {
        Label::Plain
    } else {
        Label::WithOtherWords
    }
}

/// With the recognised columns. If they do not tell, the rows are counted when they are read.
pub(super) fn has_too_many_bills(sheet: &Sheet) -> bool {
    let mapping = &sheet.recognised;
    let mut sieve = Sieve::new(sheet, mapping);
    let rows = sheet.grid.below(mapping.header_row);
    let mut bills = rows.filter(|row| sieve.judge(*row, mapping) == Verdict::Bill);
    bills.nth(MAX_SHEET_ROWS).is_some()
}
