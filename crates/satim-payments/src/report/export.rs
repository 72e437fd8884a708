use futures_util::{Stream, stream};
use jiff::Timestamp;

use crate::limits::MAX_PAGE_SIZE;
use crate::model::{ALGIERS, Filter, Payment};
use crate::{Error, Payments};

/// Without it, Excel reads the file in the machine's old code page and garbles Arabic.
const BYTE_ORDER_MARK: &str = "\u{feff}";

const COLUMNS: [&str; 15] = [
    "id",
    "reference",
    "status",
    "amount",
    "amount_captured",
    "amount_refunded",
    "balance",
    "currency",
    "description",
    "created_at",
    "paid_at",
    "order_number",
    "order_id",
    "approval_code",
    "review",
];

/// Which spreadsheet an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CsvStyle {
    /// Commas between cells, and `1500.50`: for programs, and Excel set to English.
    #[default]
    Comma,
    /// Semicolons between cells, and `1500,50`: for Excel set to French.
    Semicolon,
}

impl Payments {
    /// The payments as CSV in UTF-8, newest first, with times in Algiers. It is read a page at
    /// a time, so memory does not grow with the export. An error ends the stream.
    pub fn export_csv(
        &self,
        filter: Filter,
        style: CsvStyle,
    ) -> impl Stream<Item = Result<Vec<u8>, Error>> + Send + use<> {
        let payments = self.clone();
        // The state is the next page's cursor, which the first page lacks; none means the end.
        stream::try_unfold(Some(None), move |next: Option<Option<String>>| {
            let (payments, filter) = (payments.clone(), filter.clone());
            async move {
                let Some(cursor) = next else {
                    return Ok(None);
                };
                let page = payments
                    .list(&filter, cursor.as_deref(), MAX_PAGE_SIZE)
                    .await?;
                let chunk = chunk(&page.payments, style, cursor.is_none());
                let chunk = chunk.map_err(|error| Error::corrupt("payment", error))?;
                Ok(Some((chunk, page.next_cursor.map(Some))))
            }
        })
    }
}

fn chunk(payments: &[Payment], style: CsvStyle, is_first: bool) -> std::io::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new()
        .delimiter(if style == CsvStyle::Semicolon {
            b';'
        } else {
            b','
        })
        .terminator(csv::Terminator::CRLF)
        .from_writer(if is_first {
            BYTE_ORDER_MARK.into()
        } else {
            Vec::new()
        });
    if is_first {
        csv.write_record(COLUMNS)?;
    }
    for payment in payments {
        csv.write_record(row(payment, style))?;
    }
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn row(payment: &Payment, style: CsvStyle) -> [String; COLUMNS.len()] {
    let money = |amount: satim::Balance| match style {
        CsvStyle::Comma => amount.to_string(),
        CsvStyle::Semicolon => amount.to_string().replace('.', ","),
    };
    let time = |time: Timestamp| {
        ALGIERS
            .to_datetime(time)
            .strftime("%Y-%m-%d %H:%M:%S")
            .to_string()
    };
    let attempt = payment.paying_attempt().or(payment.last_attempt());
    [
        payment.id.to_string(),
        as_text(Some(&payment.reference)),
        payment.status.to_string(),
        money(payment.amount.into()),
        money(payment.amount_captured),
        money(payment.amount_refunded),
        money(payment.balance()),
        payment.currency.to_string(),
        as_text(payment.description.as_deref()),
        time(payment.created_at),
        payment.paid_at.map(time).unwrap_or_default(),
        as_text(attempt.map(|attempt| attempt.order_number.as_str())),
        as_text(
            attempt
                .and_then(|attempt| attempt.order_id.as_ref())
                .map(|id| id.as_str()),
        ),
        as_text(attempt.and_then(|attempt| attempt.approval_code.as_deref())),
        payment
            .review()
            .map(|review| review.reason.to_string())
            .unwrap_or_default(),
    ]
}

/// Puts an apostrophe wherever a spreadsheet would start a formula: at the start of the cell,
/// and after a separator or a line break, for one that splits the file otherwise than we meant.
pub fn as_text(text: Option<&str>) -> String {
    let mut cell = String::new();
    let mut at_start = true;
    for character in text.unwrap_or_default().chars() {
        if at_start && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            cell.push('\'');
        }
        at_start =
            matches!(character, ',' | ';' | '\t' | '\r' | '\n') || (at_start && character == '"');
        cell.push(character);
    }
    cell
}
