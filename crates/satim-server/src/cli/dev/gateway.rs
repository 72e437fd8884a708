//! The simulator of `satim dev`, which goes on from where the last run left it.

use std::io::ErrorKind;
use std::net::SocketAddr;

use anyhow::{Context, anyhow};
use satim::{Balance, OrderState};
use satim_payments::{Attempt, Capture, Payment};
use satim_simulator::{Login, PASSWORD, PastOrder, Simulator, SimulatorBuilder, Status};

use super::folder::Folder;
use crate::cli::serve;
use crate::settings::origin_of;

/// Logins beside the default one, so that a person can add merchants with no set-up.
pub(super) fn spare_logins() -> [Login; 2] {
    [2, 3].map(|it| {
        Login::new(
            &format!("merchant{it}"),
            PASSWORD,
            &format!("E00000000{it}"),
        )
    })
}

/// `service` is where the service listens.
pub(super) async fn start(folder: &Folder, service: SocketAddr) -> anyhow::Result<Simulator> {
    let last_run = folder.last_run();
    // On its last port, a card page that is still open in a browser works again.
    let on_port = |port| serve::listen((service.ip(), port).into());
    let last_port = last_run.as_ref().map_or(0, |run| run.simulator_port);
    let starting = (spare_logins().into_iter())
        .fold(Simulator::builder(), SimulatorBuilder::login)
        .listener(on_port(last_port).or_else(|_| on_port(0))?)
        .orders_file(folder.orders_file())
        .start();
    let simulator = starting.await.map_err(|error| match error.kind() {
        ErrorKind::InvalidData => anyhow!(
            "{error}. Delete that file, and `dev` rebuilds the simulator's orders from its database"
        ),
        _ => error.into(),
    })?;
    if let Some(run) = last_run {
        simulator.move_shop(&origin_of(run.listen), &origin_of(service));
    }
    end_unreachable_pages(&simulator);
    Ok(simulator)
}

/// The service would go on sending customers to a page at the old address. Once that page has timed
/// out, the next click gets a new one.
fn end_unreachable_pages(simulator: &Simulator) {
    let here = format!("{}/", simulator.url());
    for order in simulator.orders() {
        if !order.form_url.starts_with(&here) {
            // It is refused if the page has ended already.
            drop(simulator.time_out(&order.id));
        }
    }
}

/// The orders file may have been deleted, and release 0.1.0 wrote none.
pub(super) fn recreate_missing_orders(
    simulator: &Simulator,
    payments: &[Payment],
) -> anyhow::Result<()> {
    for payment in payments.iter().rev() {
        for attempt in &payment.attempts {
            let id = attempt.order_id.as_ref().map(|id| id.as_str());
            if let Some(id) = id.filter(|id| simulator.order(id).is_none()) {
                let recreated = simulator.recreate(past_order(id, payment, attempt)?);
                recreated.with_context(|| format!("cannot rebuild the order of {}", payment.id))?;
            }
        }
    }
    Ok(())
}

fn past_order(id: &str, payment: &Payment, attempt: &Attempt) -> anyhow::Result<PastOrder> {
    let mut set_aside = payment.set_aside().into_iter();
    let (captured, refunded) = match set_aside.find(|it| it.attempt_id == attempt.id) {
        Some(charge) => (
            charge.amount,
            charge.amount.saturating_sub(charge.remaining),
        ),
        None => (payment.amount_captured, payment.amount_refunded),
    };
    let status = match attempt.state {
        OrderState::PreAuthorized => Status::Held,
        OrderState::Successful | OrderState::PartiallyCaptured => Status::Paid,
        OrderState::Refunded => Status::Refunded,
        OrderState::Reversed => Status::Reversed,
        _ => Status::Declined,
    };
    let approval_code = attempt.approval_code.as_deref().unwrap_or_default();
    Ok(PastOrder {
        id: id.into(),
        order_number: attempt.order_number.to_string(),
        // A misreport can have made the books hold more than was asked for.
        amount: captured.max(Balance::from(payment.amount)).centimes(),
        currency: payment.currency.code(),
        pre_auth: payment.capture == Capture::Manual || status == Status::Held,
        status,
        captured: captured.centimes(),
        refunded: refunded.centimes(),
        approval_code: approval_code.parse().unwrap_or_default(),
        return_url: payment.checkout_url.parse()?,
    })
}
