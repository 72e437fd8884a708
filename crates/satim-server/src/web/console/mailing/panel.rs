//! The part of a bill's page that shows its e-mails and its message, and its two buttons.

use axum::Extension;
use axum::extract::Path;
use satim_billing::{Bill, BillStatus};
use satim_payments::Customer;

use super::{mailing_of, obstacle, unless_refused};
use crate::notices::bill::BillMessage;
use crate::service::mailing::{Asked, BillMail, State};
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::visit::Visit;

pub(in crate::web::console) struct Panel {
    /// Newest first.
    pub mails: Vec<BillMail>,
    /// Why this open bill cannot be e-mailed.
    pub obstacle: Option<String>,
    /// `send` or `remind`, if either would do something.
    pub button: Option<&'static str>,
    pub is_delayed: bool,
    pub message: Option<BillMessage>,
}

impl Panel {
    pub(in crate::web::console) async fn of(
        visit: &Visit,
        bill: &Bill,
        customer: Option<&Customer>,
    ) -> Result<Self, Failure> {
        let (mailing, today) = (mailing_of(visit)?, visit.billing()?.today());
        let mut mails = mailing.mails_of(bill).await?;
        mails.reverse();
        let is_open = bill.status == BillStatus::Open;
        let has_address = customer.is_some_and(|it| it.details.email.is_some());
        let no_address = || (!has_address).then(|| visit.t().get("console-mail-needs-address"));
        let obstacle = obstacle(visit, &mailing)
            .or_else(no_address)
            .filter(|_| is_open);
        let is_new = |day| {
            mails
                .iter()
                .all(|it| it.reminder_on != day || it.can_be_asked_for())
        };
        let is_waiting = mails.iter().any(|it| it.state == State::Waiting);
        let button = match (is_new(None), is_new(Some(today)) && !is_waiting) {
            (true, _) => Some("send"),
            (false, may_remind) => may_remind.then_some("remind"),
        };
        Ok(Self {
            button: button.filter(|_| is_open && obstacle.is_none()),
            is_delayed: is_waiting && mailing.is_delayed().await?,
            message: mailing.message(bill, customer),
            obstacle,
            mails,
        })
    }
}

pub(in crate::web::console) async fn send(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let bill = visit.billing()?.bill(&id.parse()?).await?;
    let asked = unless_refused(mailing_of(&visit)?.send(&bill).await)?;
    back_to(&visit, &bill, asked)
}

pub(in crate::web::console) async fn remind(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let bill = visit.billing()?.bill(&id.parse()?).await?;
    let asked = unless_refused(mailing_of(&visit)?.remind(&bill).await)?;
    back_to(&visit, &bill, asked)
}

/// The second click of a double click is told the same as the first.
fn back_to(visit: &Visit, bill: &Bill, asked: Option<Asked>) -> Answer {
    let done = asked.map_or("mail-not-asked", |_| "mail-asked");
    Ok(visit.redirect(&format!("/bills/{}?done={done}", bill.id)))
}
