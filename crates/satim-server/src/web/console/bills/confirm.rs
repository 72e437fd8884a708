//! Settling, voiding and reopening a bill, and stopping its series. Each is confirmed first.
//!
//! The form carries `seen`, the bill's version, so it does nothing to a bill that has changed (P14).

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use satim_billing::{Bill, BillAction, BillStatus, Settlement};
use satim_payments::Customer;
use satim_payments::limits::MAX_NOTE_CHARS;

use super::fault::{self, STALE};
use super::{find, is_being_paid, seen, show_notice};
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

const METHODS: [&str; 3] = ["cash", "cheque", "transfer"];

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Settle,
    Void,
    Reopen,
    Stop,
}

#[derive(Template)]
#[template(path = "console/bills/confirm.html")]
struct ConfirmPage<'a> {
    frame: Frame<'a>,
    step: Step,
    bill: &'a Bill,
    customer: Option<Customer>,
    is_being_paid: bool,
    fault: Option<String>,
}

impl Step {
    /// As its address and its texts have it.
    fn name(self) -> &'static str {
        match self {
            Self::Settle => "settle",
            Self::Void => "void",
            Self::Reopen => "reopen",
            Self::Stop => "stop",
        }
    }

    fn is_possible(self, bill: &Bill) -> bool {
        match self {
            Self::Settle | Self::Void => bill.status == BillStatus::Open,
            Self::Reopen => matches!(bill.status, BillStatus::Settled | BillStatus::Void),
            Self::Stop => bill.repeat.is_some(),
        }
    }

    /// What the form asks for, and the notice that says it was done.
    fn action(self, visit: &Visit) -> Result<(BillAction, &'static str), Failure> {
        Ok(match self {
            Self::Settle => {
                let mut settlement = Settlement::default();
                settlement.method = visit.parsed("method")?;
                settlement.note = Some(visit.field("note").into());
                (BillAction::Settle(settlement), "bill-settled")
            }
            Self::Void => (BillAction::Void, "bill-voided"),
            Self::Reopen => (BillAction::Reopen, "bill-reopened"),
            Self::Stop => (BillAction::Stop, "bill-stopped"),
        })
    }

    async fn form(self, visit: &Visit, bill: &Bill) -> Answer {
        if !self.is_possible(bill) || seen(visit, bill)? != bill.version {
            return Ok(show_notice(visit, bill, STALE));
        }
        let page = ConfirmPage {
            frame: visit.frame(),
            step: self,
            customer: visit.billing()?.customer_of(bill).await?,
            is_being_paid: self != Self::Stop && is_being_paid(visit, bill).await?,
            fault: fault::of(visit).map(|it| it.text),
            bill,
        };
        Ok(form_page(page.fault.is_some(), &page))
    }

    async fn carry_out(self, visit: &Visit, session: &Session, id: &str) -> Answer {
        let (billing, bill) = (visit.billing()?, &find(visit, id).await?);
        let seen = visit.parsed("seen")?.ok_or(Failure::UnreadableForm)?;
        let ((action, done), actor) = (self.action(visit)?, Some(session.name()));
        if let Err(error) = billing
            .change_bill(&bill.id, action, actor, Some(seen))
            .await
        {
            return match fault::name_of(error)? {
                STALE => Ok(show_notice(visit, bill, STALE)),
                fault => self.form(&visit.with_fault(fault), bill).await,
            };
        }
        if self == Self::Void && visit.sent("stop").is_some() && bill.repeat.is_some() {
            billing
                .change_bill(&bill.id, BillAction::Stop, actor, None)
                .await?;
        }
        Ok(show_notice(visit, bill, done))
    }
}

/// The two handlers of each step.
macro_rules! handlers {
    ($($ask:ident, $confirm:ident: $step:ident;)+) => {$(
        pub(in crate::web::console) async fn $ask(
            Extension(visit): Extension<Visit>,
            Path(id): Path<String>,
        ) -> Answer {
            Step::$step.form(&visit, &find(&visit, &id).await?).await
        }

        pub(in crate::web::console) async fn $confirm(
            Extension(visit): Extension<Visit>,
            Extension(session): Extension<Session>,
            Path(id): Path<String>,
        ) -> Answer {
            Step::$step.carry_out(&visit, &session, &id).await
        }
    )+};
}

handlers! {
    ask_settle, settle: Settle;
    ask_void, void: Void;
    ask_reopen, reopen: Reopen;
    ask_stop, stop: Stop;
}
