//! One link's page, and its buttons.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use satim_billing::{Detail, Link, LinkPayment, LinkPaymentFilter, LinkStatus, List};
use satim_payments::ALGIERS;
use url::form_urlencoded;

use super::{find, last_day, show_notice};
use crate::notices::link_files;
use crate::text::dates;
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::Answer;
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::payments::detail::qr_code;
use crate::web::console::visit::Visit;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/links/link.html")]
struct LinkPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    link: &'a Link,
    /// A `data:` URL.
    qr_code: String,
    /// Also the payments that are open, or were never paid.
    shows_all: bool,
    sales: List<LinkPayment>,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (frame, link) = (visit.frame(), &find(&visit, &id).await?);
    let mut filter = LinkPaymentFilter::default();
    filter.paid = visit.field("show") != "all";
    let cursor = visit.sent("cursor").filter(|it| !it.is_empty());
    let sales = visit
        .billing()?
        .link_payments(&link.id, &filter, cursor, PAGE_SIZE)
        .await?;
    // An address outlives the moment at which "the link is ready" was true.
    let notices = [
        ("link-saved", "good"),
        ("link-ready", "good"),
        ("link-resumed", "good"),
    ];
    let still_true = match link.status {
        LinkStatus::Active => &notices[..],
        _ => &notices[..1],
    };
    let template = LinkPage {
        notice: frame.notice(still_true),
        qr_code: qr_code(&link.url)?,
        shows_all: !filter.paid,
        frame,
        link,
        sales,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(in crate::web::console) async fn pause(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let link = visit.billing()?.pause_link(&id.parse()?, true).await?;
    Ok(visit.redirect(&format!("/links/{}", link.id)))
}

pub(in crate::web::console) async fn resume(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let link = visit.billing()?.pause_link(&id.parse()?, false).await?;
    Ok(show_notice(&visit, &link, "link-resumed"))
}

pub(in crate::web::console) async fn poster(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (merchant, link) = (visit.merchant()?, find(&visit, &id).await?);
    let poster = link_files::poster(
        &link,
        &merchant.settings,
        &merchant.texts,
        &merchant.receipts,
    );
    Ok(poster.await?.into_response())
}

pub(in crate::web::console) async fn export(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let link = find(&visit, &id).await?;
    Ok(link_files::export(&link, visit.billing()?, visit.t()).await?)
}

impl LinkPage<'_> {
    /// Why nobody can pay, and what to do about it.
    fn obstacle(&self) -> Option<String> {
        let status = Some(self.link.status).filter(|it| *it != LinkStatus::Active)?;
        Some(self.frame.name("links-why", status))
    }

    fn shown(&self) -> &'static str {
        if self.shows_all { "all" } else { "paid" }
    }

    fn whatsapp(&self) -> String {
        let message = format!("{}\n{}", self.link.terms.title, self.link.url);
        let encoded = String::from_iter(form_urlencoded::byte_serialize(message.as_bytes()));
        format!("https://wa.me/?text={}", encoded.replace('+', "%20"))
    }

    /// Each count with the name of its text.
    fn counts(&self) -> Vec<(&'static str, u64)> {
        let link = self.link;
        match link.places_left {
            Some(left) => vec![
                ("sold", link.places_sold),
                ("held", link.places_held),
                ("left", left),
            ],
            None if link.places_sold != link.payments => {
                vec![("payments", link.payments), ("sold", link.places_sold)]
            }
            None => vec![("payments", link.payments)],
        }
    }

    /// The terms that are set, each with the name of its text.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let (frame, terms) = (&self.frame, &self.link.terms);
        let money = |amount| frame.link_money(amount);
        let number = |count: u32| frame.number(u64::from(count));
        let end = terms
            .expires_at
            .map(|end| match ALGIERS.to_datetime(end).time() {
                time if time == jiff::civil::Time::midnight() => dates::day(last_day(end)),
                _ => frame.time(end),
            });
        let language = frame
            .languages()
            .into_iter()
            .find(|it| it.language == terms.language);
        let facts = [
            ("amount", Some(frame.link_price(self.link))),
            (
                "max-quantity",
                (terms.max_quantity > 1).then(|| number(terms.max_quantity)),
            ),
            ("min-amount", terms.min_amount.map(money)),
            ("max-amount", terms.max_amount.map(money)),
            ("max-payments", terms.max_payments.map(number)),
            ("last-day", end),
            ("language", language.map(|it| it.name)),
        ];
        facts
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }

    /// All that a payer is asked.
    fn questions(&self) -> Vec<String> {
        let terms = &self.link.terms;
        let details = terms.required_details.iter().map(|detail| match detail {
            Detail::Email => "email",
            Detail::Phone => "phone",
            _ => "name",
        });
        let details = details.map(|it| self.frame.name("links-column", it));
        details
            .chain(terms.fields.iter().map(|it| it.label.clone()))
            .collect()
    }

    fn when(&self, sale: &LinkPayment) -> String {
        (self.frame).time(sale.payment.paid_at.unwrap_or(sale.payment.created_at))
    }

    /// The first of the payer's details, which stands for them, and the others.
    fn payer(&self, sale: &LinkPayment) -> (String, Vec<String>) {
        let details = sale.customer.iter().map(|it| &it.details);
        let mut known = details
            .flat_map(|it| [&it.name, &it.email, &it.phone])
            .flatten()
            .cloned();
        let first = known
            .next()
            .unwrap_or_else(|| match sale.payment.erased_at {
                Some(_) => self.frame.t.get("console-links-erased"),
                None => self.frame.t.get("console-links-anonymous"),
            });
        (first, known.collect())
    }
}
