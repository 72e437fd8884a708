//! The form that creates a bill, and corrects one.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use jiff::civil::Date;
use satim::{Currency, Language};
use satim_billing::limits::{MAX_BILL_REFERENCE_CHARS, MAX_BILLS_TO_CATCH_UP, SERIES_LEAD_DAYS};
use satim_billing::{Bill, BillAction, BillChanges, BillStatus, NewBill};
use satim_payments::CustomerDetails;
use satim_payments::limits::{MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};

use super::fault::{self, Fault, STALE};
use super::{find, is_being_paid, seen, show_notice};
use crate::text::{digits, typed_amount};
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

const REPEATS: [&str; 3] = ["monthly", "quarterly", "yearly"];
/// A browser's date field sends the first. Without one, people type the day first.
const DATE_FORMATS: [&str; 4] = ["%Y-%m-%d", "%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"];

#[derive(Template)]
#[template(path = "console/bills/form.html")]
struct FormPage<'a> {
    frame: Frame<'a>,
    /// The bill that is being corrected, and the version that the form began with.
    corrected: Option<(&'a Bill, i64)>,
    is_being_paid: bool,
    /// What the fields hold before anything is typed.
    proposed: Vec<(&'static str, String)>,
    fault: Option<Fault>,
}

impl FormPage<'_> {
    fn value(&self, name: &str) -> &str {
        // A form that comes back by its address lacks the fields that were emptied.
        if self.fault.is_some() || self.frame.visit.sent("amount").is_some() {
            return self.frame.visit.field(name);
        }
        let proposed = self.proposed.iter().find(|(field, _)| *field == name);
        proposed.map_or("", |(_, value)| value)
    }

    fn fault_at(&self, name: &str) -> Option<&str> {
        self.fault
            .as_ref()
            .filter(|it| it.field == name)
            .map(|it| &*it.text)
    }

    fn is_erased(&self) -> bool {
        self.corrected
            .is_some_and(|(bill, _)| bill.erased_at.is_some())
    }

    fn repeat_hint(&self) -> String {
        let variables = [
            ("days", &*SERIES_LEAD_DAYS.to_string()),
            ("most", &MAX_BILLS_TO_CATCH_UP.to_string()),
        ];
        self.frame.t.with("console-bill-repeat-hint", &variables)
    }
}

pub(in crate::web::console) async fn ask_new(Extension(visit): Extension<Visit>) -> Answer {
    new_form(&visit)
}

pub(in crate::web::console) async fn create(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let billing = visit.billing()?;
    let mut new = match read(&visit) {
        Ok(new) => new,
        Err(fault) => return new_form(&visit.with_fault(fault)),
    };
    new.repeat = visit.parsed("repeat")?;
    match billing.create_bill_as(new, Some(session.name())).await {
        Ok(created) if created.is_new => Ok(show_notice(&visit, &created.bill, "bill-created")),
        Ok(found) => Ok(show_notice(&visit, &found.bill, "bill-found")),
        Err(error) => new_form(&visit.with_fault(fault::name_of(error)?)),
    }
}

pub(in crate::web::console) async fn ask_correction(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    correction_form(&visit, &find(&visit, &id).await?).await
}

pub(in crate::web::console) async fn correct(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let bill = &find(&visit, &id).await?;
    let seen = visit.parsed("seen")?.ok_or(Failure::UnreadableForm)?;
    let new = match read(&visit) {
        Ok(new) => new,
        Err(fault) => return correction_form(&visit.with_fault(fault), bill).await,
    };
    let mut changes = BillChanges::default();
    (changes.amount, changes.due_on) = (Some(new.amount), Some(new.due_on));
    (changes.customer, changes.language) = (Some(new.customer), Some(new.language));
    // A browser sends every line break as CR LF, and that is no correction.
    let is_same = |old: &String| {
        new.description
            .iter()
            .flat_map(|it| it.lines())
            .eq(old.lines())
    };
    changes.description = bill.description.clone().filter(is_same).or(new.description);
    let (action, actor) = (BillAction::Correct(changes), Some(session.name()));
    match visit
        .billing()?
        .change_bill(&bill.id, action, actor, Some(seen))
        .await
    {
        Ok(bill) => Ok(show_notice(&visit, &bill, "bill-corrected")),
        // The form of an erased bill has no such fields, so this one was drawn before.
        Err(error)
            if bill.erased_at.is_some()
                && matches!(error.field(), Some("customer" | "description")) =>
        {
            Ok(show_notice(&visit, bill, STALE))
        }
        Err(error) => match fault::name_of(error)? {
            STALE => Ok(show_notice(&visit, bill, STALE)),
            fault => correction_form(&visit.with_fault(fault), bill).await,
        },
    }
}

fn new_form(visit: &Visit) -> Answer {
    // A reference makes one bill, so the one that is proposed also absorbs a double click.
    let today = visit.billing()?.today().strftime("%y%m%d");
    let reference = format!("F{today}-{}", hex::encode_upper(rand::random::<[u8; 3]>()));
    let page = FormPage {
        frame: visit.frame(),
        corrected: None,
        is_being_paid: false,
        proposed: vec![
            ("reference", reference),
            ("language", visit.language.to_string()),
        ],
        fault: fault::of(visit),
    };
    Ok(form_page(page.fault.is_some(), &page))
}

async fn correction_form(visit: &Visit, bill: &Bill) -> Answer {
    let seen = seen(visit, bill)?;
    if bill.status != BillStatus::Open || seen != bill.version {
        return Ok(show_notice(visit, bill, STALE));
    }
    let customer = visit.billing()?.customer_of(bill).await?;
    let CustomerDetails {
        name, email, phone, ..
    } = customer.map(|it| it.details).unwrap_or_default();
    let amount = bill.amount.to_string();
    let proposed = [
        (
            "amount",
            Some(amount.strip_suffix(".00").unwrap_or(&amount).into()),
        ),
        ("description", bill.description.clone()),
        ("due_on", bill.due_on.map(|it| it.to_string())),
        ("language", Some(bill.language.to_string())),
        ("name", name),
        ("email", email),
        ("phone", phone),
    ];
    let page = FormPage {
        frame: visit.frame(),
        corrected: Some((bill, seen)),
        is_being_paid: is_being_paid(visit, bill).await?,
        proposed: proposed
            .map(|(name, value)| (name, value.unwrap_or_default()))
            .into(),
        fault: fault::of(visit),
    };
    Ok(form_page(page.fault.is_some(), &page))
}

/// The fields that both forms have, or the name of a fault.
fn read(visit: &Visit) -> Result<NewBill, &'static str> {
    let amount =
        typed_amount::read(visit.field("amount"), Currency::Dzd).or(Err("amount-unclear"))?;
    let mut new = NewBill::new(visit.field("reference"), amount);
    let [name, email, phone, description] =
        ["name", "email", "phone", "description"].map(|it| Some(visit.field(it).into()));
    (new.customer.name, new.customer.email, new.customer.phone) = (name, email, phone);
    new.description = description;
    new.language = visit
        .field("language")
        .parse::<Language>()
        .unwrap_or(visit.language);
    let typed = String::from_iter(visit.field("due_on").chars().filter_map(digits::western));
    if !typed.is_empty() {
        // `05-01-27` has no century, and would be a date in the year 5 or 27: the books refuse those.
        let dates = DATE_FORMATS
            .iter()
            .filter_map(|it| Date::strptime(it, &typed).ok());
        new.due_on = Some(dates.max().ok_or("due_on")?);
    }
    Ok(new)
}
