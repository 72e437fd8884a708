//! A month's files, or those of any other period.

use axum::Extension;
use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use satim::Language;
use satim_payments::CsvStyle;

use super::key_of;
use crate::notices::journal::{self, Span};
use crate::text::dates;
use crate::text::sheet::XLSX;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::period;
use crate::web::console::visit::Visit;

pub(in crate::web::console) async fn download(Extension(visit): Extension<Visit>) -> Answer {
    let (payments, language) = (visit.payments()?.clone(), visit.t().language());
    let (span, name) = match visit.field("month") {
        "" => match period::chosen(&visit) {
            Ok(span) => (span, period::name(span, payments.now())),
            Err(fault) => return super::page(&visit, Some(fault)).await,
        },
        month => {
            let month = dates::month(month).or(Err(Failure::NotFound))?;
            (Span::from(month), key_of(month.first()))
        }
    };
    let words = (visit.console.service.texts.clone(), language);
    let (extension, media_type, body) = match visit.field("format") {
        "pdf" => {
            let (month, merchant) = (span.as_month().ok_or(Failure::NotFound)?, visit.merchant()?);
            let press = (&*merchant.settings, &merchant.receipts);
            return Ok(journal::summary(&payments, month, press, visit.t())
                .await?
                .into_response());
        }
        "csv" => {
            // In Algeria, a computer that is not set to English has French figures.
            let style = match language {
                Language::English => CsvStyle::Comma,
                _ => CsvStyle::Semicolon,
            };
            let csv = Body::from_stream(journal::csv(payments, span, style, words));
            ("csv", "text/csv; charset=utf-8", csv)
        }
        "xlsx" | "" => {
            let allowance = visit.console.allowances.of(&visit.merchant_name);
            let _turn = allowance.workbook.lock().await;
            let workbook = journal::workbook(payments, span, words).await?;
            ("xlsx", XLSX, Body::from(workbook))
        }
        _ => return Err(Failure::NotFound),
    };
    let disposition = format!("attachment; filename=\"journal-{name}.{extension}\"");
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_DISPOSITION, &disposition),
    ];
    Ok((headers, body).into_response())
}
