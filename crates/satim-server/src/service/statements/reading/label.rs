//! A row's free text. It may hold a card's number or its holder's name, so it is never kept whole.

use jiff::civil::Date;
use satim_billing::sheet::{Cell, words};
use satim_billing::typed::western;

use super::vocabulary::{AUTHORISATION, BANKING, CARD, COMMISSION, FEE, OTHER_SERVICES, REFUND};
use crate::service::statements::row::Key;

const MAX_CLUES: usize = 8;
const MAX_SHOWN_WORDS: usize = 8;
const ORDER_NUMBER_CHARS: usize = 10;
const APPROVAL_CODE_CHARS: usize = 6;

pub(super) struct Label {
    /// Without card numbers.
    text: String,
    words: Vec<String>,
}

/// Whether it could be a card's number, whole or masked.
pub(super) fn is_like_a_card(text: &str) -> bool {
    let is_of_a_card = |it: char| it.is_ascii_digit() || matches!(it, '*' | 'x' | 'X' | '•');
    text.split(|it| !is_of_a_card(it))
        .any(|run| run.chars().count() > 12)
}

impl Label {
    pub(super) fn new<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Self {
        let pieces = cells.flat_map(|it| it.shown.split_whitespace());
        let pieces = Vec::from_iter(pieces.filter(|it| !is_like_a_card(it)));
        let text = String::from_iter(pieces.join(" ").chars().filter_map(western));
        Self {
            words: words(&text).collect(),
            text,
        }
    }

    /// What tells it from another label. Short numbers may be the groups of a card's.
    pub(super) fn essence(&self) -> String {
        let is_short_number = |it: &&str| it.len() <= 4 && it.bytes().all(|it| it.is_ascii_digit());
        String::from_iter(
            self.words
                .iter()
                .map(String::as_str)
                .filter(|it| !is_short_number(it)),
        )
    }

    pub(super) fn known_words(&self) -> String {
        let lists = [&BANKING, &CARD, &COMMISSION, &FEE, &OTHER_SERVICES, &REFUND];
        let is_known = |word: &str| word.len() > 2 && lists.iter().any(|it| it.has(word));
        let mut shown = Vec::from_iter(
            self.text
                .split(|it: char| !it.is_alphanumeric())
                .filter(|it| !it.is_empty())
                .map(|word| {
                    if words(word).any(|it| is_known(&it)) {
                        word
                    } else {
                        "…"
                    }
                }),
        );
        shown.dedup();
        shown.truncate(MAX_SHOWN_WORDS);
        shown.join(" ")
    }

    /// The words that could be an order number, an order id or an approval code.
    pub(super) fn clues(&self) -> Vec<Key> {
        let pieces = self
            .text
            .split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
        let ids = pieces.clone().filter(|it| it.matches('-').count() == 4);
        let clues = pieces.flat_map(|it| it.split('-')).filter(|it| {
            let has_a_digit = it.contains(|it: char| it.is_ascii_digit());
            it.len() == ORDER_NUMBER_CHARS || (it.len() >= APPROVAL_CODE_CHARS && has_a_digit)
        });
        ids.chain(clues).take(MAX_CLUES).map(Key::of).collect()
    }

    /// A code that says what it is, as in "AUT 004017".
    pub(super) fn approval_code(&self) -> Option<String> {
        let is_code =
            |it: &str| it.len() == APPROVAL_CODE_CHARS && it.bytes().all(|it| it.is_ascii_digit());
        let mut pairs = self.words.windows(2);
        Some(pairs.find(|it| AUTHORISATION.has(&it[0]) && is_code(&it[1]))?[1].clone())
    }

    /// The first date in it, as in "REMISE DU 14/01". Without a year, it is the last one before `row_day`.
    pub(super) fn day(&self, row_day: Date) -> Option<Date> {
        let mut dates = self
            .text
            .split(' ')
            .filter(|it| it.contains(['/', '-', '.']));
        dates.find_map(|text| {
            let read = |text: &str| Cell::of(text).day().ok();
            let in_year = |year| {
                read(&format!("{text}/{year}")).filter(|it| *it <= row_day && text.contains('/'))
            };
            read(text)
                .or_else(|| in_year(row_day.year()))
                .or_else(|| in_year(row_day.year() - 1))
        })
    }

    pub(super) fn is_card_commission(&self) -> bool {
        let words = &self.words;
        match CARD.is_among(words) {
            _ if REFUND.is_among(words) => false,
            true => COMMISSION.is_among(words) || FEE.is_among(words),
            false => COMMISSION.is_among(words) && !OTHER_SERVICES.is_among(words),
        }
    }
}
