//! The journal as text, written as the export of payments is.

use futures_util::{Stream, StreamExt};
use satim::Language;
use satim_payments::internal::{as_text, csv_chunk, csv_money, csv_time};
use satim_payments::{CsvStyle, Error, Movement, Payments};

use super::{Span, headings, pages, texts};
use crate::text::i18n::Texts;

/// An error ends the stream.
pub(crate) fn csv(
    payments: Payments,
    span: Span,
    style: CsvStyle,
    (words, language): (Texts, Language),
) -> impl Stream<Item = Result<Vec<u8>, Error>> + Send {
    pages(payments, span)
        .enumerate()
        .map(move |(number, page)| {
            let t = words.of(language);
            let row = |movement: Movement| {
                let figures = [csv_time(movement.at), csv_money(movement.amount, style)];
                let texts = texts(movement, t).map(|it| as_text(Some(&it)));
                figures.into_iter().chain(texts)
            };
            let headings = (number == 0).then(|| headings(t));
            csv_chunk(headings, page?.into_iter().map(row), style)
        })
}
