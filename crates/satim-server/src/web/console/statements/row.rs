//! One row of a statement, and a person's decision about it.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use satim_payments::{ErrorKind, Movement};

use super::{named, to_the_end};
use crate::service::statements::{
    Decision, Line, MAX_COMMISSION_PERCENT, Offer, Source, State, Statement,
};
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

/// Each has the text `console-statement-fault-NAME`.
const FAULTS: [&str; 4] = ["changed", "gateway", "no-choice", "no-order"];

#[derive(Template)]
#[template(path = "console/statements/row.html")]
struct RowPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    statement: Statement,
    line: Line,
    offers: Vec<Offer>,
    movements: Vec<Movement>,
    /// How many it has, shown or not.
    movement_count: u64,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path((id, row)): Path<(String, String)>,
) -> Answer {
    let (statements, (statement, line)) = (visit.statements()?, find(&visit, &id, &row).await?);
    let offers = match line.row.outcome.reason.state() {
        State::Open => statements.offers(&line.row).await?,
        _ => Vec::new(),
    };
    let (movements, movement_count) = statements.movements_of(&line.row).await?;
    let frame = visit.frame();
    let fault = FAULTS
        .contains(&visit.fault())
        .then(|| frame.name("statement-fault", visit.fault()));
    let page = RowPage {
        frame,
        fault,
        statement,
        line,
        offers,
        movements,
        movement_count,
    };
    Ok(form_page(page.fault.is_some(), &page))
}

pub(in crate::web::console) async fn decide(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path((id, row_id)): Path<(String, String)>,
) -> Answer {
    let (statements, (_, Line { row, .. })) =
        (visit.statements()?, find(&visit, &id, &row_id).await?);
    let (payments, actor) = (visit.payments()?.clone(), session.name().to_owned());
    let (action, offer) = (
        visit.field("action").to_owned(),
        visit.field("offer").to_owned(),
    );
    let fault = to_the_end(async move {
        let decision = match (&*action, row.order_to_adopt()) {
            ("adopt", Some(order)) => {
                return statements
                    .adopt(&payments, &row, &order, &actor)
                    .await
                    .map(|()| None)
                    .or_else(why_not_adopted);
            }
            ("choose", _) if offer.is_empty() => return Ok(Some("no-choice")),
            ("choose", _) => Decision::Choose(&offer),
            ("commission", _) => Decision::Commission,
            ("aside", _) => Decision::SetAside,
            ("undo", _) => Decision::Undo,
            _ => return Ok(Some("changed")),
        };
        let is_done = statements.decide(&row.id, decision, &actor).await?;
        Ok((!is_done).then_some("changed"))
    });
    match (fault.await?, visit.field("action")) {
        (Some(fault), _) => show(Extension(visit.with_fault(fault)), Path((id, row_id))).await,
        // The next step is on the row's own page.
        (None, "undo" | "adopt") => Ok(visit.redirect(&format!("/statements/{id}/rows/{row_id}"))),
        (None, _) => Ok(visit.redirect(&format!("/statements/{id}?done=statement-decided"))),
    }
}

fn why_not_adopted(error: anyhow::Error) -> anyhow::Result<Option<&'static str>> {
    match error.downcast_ref::<satim_payments::Error>() {
        Some(it) if it.kind() == ErrorKind::NotFound || it.code() == "order_unusable" => {
            Ok(Some("no-order"))
        }
        Some(it) if it.code() == "gateway_unavailable" => Ok(Some("gateway")),
        _ => Err(error),
    }
}

async fn find(visit: &Visit, id: &str, row: &str) -> Result<(Statement, Line), Failure> {
    let statement = named(visit, id).await?;
    let line = visit.statements()?.line(&statement, row).await?;
    Ok((statement, line.ok_or(Failure::NotFound)?))
}

impl RowPage<'_> {
    fn takings(&self, offer: &Offer) -> String {
        let (day, count) = (self.frame.day(offer.day), self.frame.number(offer.count));
        self.frame.t.with(
            "console-statement-takings",
            &[("day", &day), ("count", &count)],
        )
    }

    fn difference(&self, offer: &Offer) -> Option<String> {
        let difference = offer.total - self.line.row.amount;
        let amount = self.frame.dinars(difference.abs());
        (difference != 0).then(|| {
            self.frame
                .t
                .with("console-statement-difference", &[("amount", &amount)])
        })
    }

    fn choice_hint(&self) -> String {
        self.frame.t.with(
            "console-statement-choice-hint",
            &[("percent", &MAX_COMMISSION_PERCENT.to_string())],
        )
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use crate::service::statements::Reason;
    use crate::service::statements::reading::Role;

    #[test]
    fn every_fault_reason_and_role_has_its_text() {
        let texts = include_str!("../../../../locales/fr/statements.ftl");
        let faults = super::FAULTS.iter().map(|it| format!("fault-{it}"));
        let reasons = Reason::VARIANTS.iter().map(|it| format!("reason-{it}"));
        for name in faults
            .chain(reasons)
            .chain(Role::ALL.iter().map(|it| format!("role-{it}")))
        {
            assert!(
                texts.contains(&format!("\nconsole-statement-{name} = ").replace('_', "-")),
                "{name}"
            );
        }
    }
}
