//! A link and a few bills to try. They are made at the first start, and found at every other.

use jiff::Span;
use satim_billing::{Bill, BillFilter, Billing, Field, Link, LinkTerms, NewBill, Repeat};
use satim_payments::limits::MAX_PAGE_SIZE;

/// What the welcome calls it, its reference, its customer, its amount, and the days until it is due.
const BILLS: [(&str, &str, &str, &str, i8); 3] = [
    ("open", "exemple-1", "Élève A", "4200", 20),
    ("late", "exemple-2", "Élève B", "6850", -12),
    ("monthly", "exemple-3", "Élève C", "1200", 7),
];

pub(super) struct Examples {
    pub link: Link,
    pub bills: Vec<(&'static str, Bill)>,
}

impl Examples {
    pub(super) async fn find_or_make(billing: &Billing) -> anyhow::Result<Self> {
        let mut bills = Vec::new();
        for (kind, reference, pupil, amount, days) in BILLS {
            let mut new = NewBill::new(reference, amount.parse()?);
            new.customer.name = Some(pupil.into());
            new.due_on = Some(billing.today().checked_add(Span::new().days(days))?);
            new.repeat = kind.parse::<Repeat>().ok();
            new.description = Some(match new.repeat {
                Some(_) => "Abonnement au club de lecture".into(),
                None => "Manuels scolaires".into(),
            });
            bills.push((kind, bill(billing, new).await?));
        }
        let link = link(billing).await?;
        Ok(Self { link, bills })
    }
}

/// Its due date depends on the day, so on another day the same request would be a different bill.
async fn bill(billing: &Billing, new: NewBill) -> anyhow::Result<Bill> {
    let mut filter = BillFilter::default();
    filter.reference = Some(new.reference.clone());
    Ok(match billing.bills(&filter, None, 1).await?.items.pop() {
        Some(found) => found,
        None => billing.create_bill(new).await?.bill,
    })
}

/// A link cannot be removed, so the example is always the oldest.
async fn link(billing: &Billing) -> anyhow::Result<Link> {
    let mut page = billing.links(None, MAX_PAGE_SIZE).await?;
    while let Some(cursor) = page.next_cursor.take() {
        page = billing.links(Some(&cursor), MAX_PAGE_SIZE).await?;
    }
    if let Some(oldest) = page.items.pop() {
        return Ok(oldest);
    }
    let mut terms = LinkTerms::new("Atelier de lecture du samedi");
    (terms.amount, terms.max_quantity) = (Some("800".parse()?), 4);
    terms.max_payments = Some(30);
    terms.fields.push(Field::new("Prénom de l’enfant", true));
    Ok(billing.create_link(terms).await?)
}
