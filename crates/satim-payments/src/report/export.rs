use futures_util::{Stream, stream};

use super::csv::{CsvStyle, as_text, csv_chunk, csv_money, csv_time};
use crate::limits::MAX_PAGE_SIZE;
use crate::model::{Filter, Payment};
use crate::{Error, Payments};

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
                let rows = page.payments.iter().map(|it| row(it, style));
                let chunk = csv_chunk(cursor.is_none().then_some(COLUMNS), rows, style)?;
                Ok(Some((chunk, page.next_cursor.map(Some))))
            }
        })
    }
}

fn row(payment: &Payment, style: CsvStyle) -> [String; COLUMNS.len()] {
    let money = |amount: satim::Balance| csv_money(amount, style);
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
        csv_time(payment.created_at),
        payment.paid_at.map(csv_time).unwrap_or_default(),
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
