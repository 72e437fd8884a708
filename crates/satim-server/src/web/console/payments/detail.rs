//! One payment's page.

use anyhow::anyhow;
use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use qrcode::QrCode;
use qrcode::render::svg;
use satim_payments::{Customer, OperationStatus, Payment, Status, UnpayableReason};

use super::lines;
use super::metadata::{self, Part};
use super::set_aside::Charge;
use super::timeline::Line;
use super::{fault, show_notice};
use crate::text::embedded::data_url;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::Visit;
use crate::web::page;

const NOTICES: [(&str, &str); 12] = [
    ("erased", "good"),
    ("renewal-suspended", "bad"),
    ("not-renewed", "bad"),
    ("created", "good"),
    ("found", "wait"),
    ("cancelled", "good"),
    ("closed", "good"),
    ("read", "good"),
    ("reading", "wait"),
    ("changed", "wait"),
    ("overtaken", "wait"),
    ("stale", "wait"),
];
const QR_CODE_PIXELS: u32 = 600;

#[derive(Template)]
#[template(path = "console/payment.html")]
struct PaymentPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    payment: &'a Payment,
    customer: Option<Customer>,
    lines: Vec<lines::Line<'a>>,
    /// A `data:` URL, while the payment can be paid.
    qr_code: Option<String>,
    /// Why an open payment's link is of no use.
    dead_link: Option<String>,
    /// Why no operation is offered.
    obstacle: Option<&'static str>,
    has_receipt: bool,
    metadata: Vec<Part>,
    charges: Vec<Charge<'a>>,
    timeline: Vec<Line>,
}

impl PaymentPage<'_> {
    fn can_be_renewed(&self) -> bool {
        use UnpayableReason::{Expired, TooManyAttempts};
        let has_run_out = matches!(
            self.payment.unpayable_reason,
            Some(Expired | TooManyAttempts)
        );
        // B1: the page of its link or its bill makes the next payment.
        has_run_out && !self.payment.has_origin()
    }

    /// Each with its label, in centimes.
    fn amounts(&self) -> [(String, u64); 4] {
        let (t, payment) = (self.frame.t, self.payment);
        [
            (t.get("console-amount-asked"), payment.amount.centimes()),
            (
                t.get("console-captured"),
                payment.amount_captured.centimes(),
            ),
            (
                t.get("console-refunded"),
                payment.amount_refunded.centimes(),
            ),
            (t.get("console-net"), payment.balance().centimes()),
        ]
    }
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (frame, payment) = (visit.frame(), &visit.payment(&id).await?);
    let entries = visit.payments()?.timeline(&payment.id).await?;
    let customer = visit.payments()?.customer_of(payment).await?;
    let unpayable = payment.check_payable(visit.payments()?.now()).err();
    // An address outlives the moment at which "the link is ready" was true.
    let is_outdated = visit.field("done") == "created" && unpayable.is_some();
    let notice = frame.notice(&NOTICES).filter(|_| !is_outdated);
    let template = PaymentPage {
        notice: outcome_of_operation(&frame, payment).or(notice),
        qr_code: unpayable
            .is_none()
            .then(|| qr_code(&payment.checkout_url))
            .transpose()?,
        dead_link: unpayable.and_then(|why| match why.code() {
            "payment_not_open" => None,
            "payment_in_review" => Some(frame.t.get("console-link-suspended")),
            _ => Some(frame.t.get("console-link-spent")),
        }),
        obstacle: fault::obstacle(payment),
        metadata: metadata::parts(&payment.metadata),
        has_receipt: visit.merchant()?.receipts.issue(payment, None).is_some(),
        customer,
        lines: lines::Line::all(&visit, payment),
        charges: Charge::all(payment),
        timeline: entries
            .into_iter()
            .rev()
            .map(|entry| Line::new(entry, payment, &frame))
            .collect(),
        frame,
        payment,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(in crate::web::console) async fn receipt(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let receipts = &visit.merchant()?.receipts;
    let payment = visit.payment(&id).await?;
    let customer = visit.payments()?.customer_of(&payment).await?;
    let receipt = receipts.issue(&payment, customer.as_ref());
    let receipt = receipt.ok_or(Failure::NotFound)?;
    Ok(receipts.pdf(&receipt).await?.into_response())
}

pub(in crate::web::console) async fn sync(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let synced = visit.payments()?.sync(&id.parse()?).await?;
    let done = if synced.is_fresh { "read" } else { "reading" };
    Ok(show_notice(&visit, &synced.payment, done))
}

/// The address only names the operation. What is said of it comes from the books.
fn outcome_of_operation(frame: &Frame, payment: &Payment) -> Option<Notice> {
    let operation = payment
        .operations
        .iter()
        .find(|it| it.id.as_str() == frame.visit.field("operation"))?;
    let tone = match operation.status {
        OperationStatus::Succeeded => "good",
        OperationStatus::Failed => "bad",
        _ => "wait",
    };
    let (kind, amount) = (
        frame.name("kind", operation.kind),
        frame.moved(payment, operation),
    );
    let outcome = frame.name("outcome", operation.status);
    let text = frame.t.with(
        "console-operation-outcome",
        &[("kind", &kind), ("amount", &amount), ("outcome", &outcome)],
    );
    Some(Notice { tone, text })
}

pub(in crate::web::console) fn qr_code(url: &str) -> anyhow::Result<String> {
    let code = QrCode::new(url).map_err(|error| anyhow!("the link makes no QR code: {error}"))?;
    let picture = code
        .render::<svg::Color>()
        .min_dimensions(QR_CODE_PIXELS, QR_CODE_PIXELS)
        .build();
    Ok(data_url("image/svg+xml", picture.as_bytes()))
}
