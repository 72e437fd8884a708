//! What goes wrong: at the gateway, on the wire and in our own workers.

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use jiff::Timestamp;
use rand::RngExt;
use satim_inbox::Clock;
use satim_payments::Status;
use satim_payments::limits::MAX_ATTEMPTS;
use satim_simulator::{Endpoint, Fault, Misreport, Order, Target};

use super::judge::{SETTLING_PERIOD, requests_to_move_money};
use super::merchants;
use super::story::{JobName, Story};
use super::wire::Wire;
use crate::shop::minutes;

/// A worker stopped in the middle of a call, with its clock: it cannot tell that time passes.
pub(super) struct Frozen {
    job: JobName,
    since: Timestamp,
    claims_before: usize,
    wire: Wire,
    run: LocalBoxFuture<'static, ()>,
}

impl Story {
    pub(super) fn read_fault(&mut self, order: &str) -> String {
        let fault = self.call_fault();
        let endpoint = self.pick(&[
            Endpoint::Register,
            Endpoint::Acknowledge,
            Endpoint::Status,
            Endpoint::StatusExtended,
            Endpoint::Decline,
        ]);
        let lie = self.pick(&[
            Misreport::Older,
            Misreport::Older,
            Misreport::NoTotals,
            Misreport::Status(9),
            Misreport::Currency("978".into()),
        ]);
        let (gateway, times) = (&self.shop.gateway, self.dice.random_range(1..8));
        match self.dice.random_range(0..5) {
            0 => {
                gateway.fault_times(Target::Any, Fault::Http(502), times);
                format!("the gateway is down for {times} calls")
            }
            1 => self.misreport(order, lie),
            2 => {
                self.memory.in_euros.remove(order);
                gateway.clear_misreports(order).unwrap();
                format!("{order} is reported truly")
            }
            _ => {
                gateway.fault(endpoint, fault);
                format!("{endpoint:?} will meet {fault:?}")
            }
        }
    }

    pub(super) fn misreport(&mut self, order: &str, lie: Misreport) -> String {
        self.memory.misreported.insert(order.into());
        if let Misreport::Currency(_) = lie {
            self.memory.in_euros.insert(order.into());
        }
        self.shop.gateway.misreport(order, lie.clone()).unwrap();
        format!("{order} is misreported: {lie:?}")
    }

    pub(super) fn registration_fault(&mut self) -> String {
        if self.pick(&[true, false]) {
            self.wire.refuse_connections(1);
            return "a registration gets no connection".into();
        }
        let fault = self.call_fault();
        self.shop.gateway.fault(Endpoint::Register, fault);
        format!("a registration will meet {fault:?}")
    }

    /// The shop repeats its request more often than a payment has attempts.
    pub(super) async fn registration_outage(&mut self, cart: usize, order: &mut String) -> String {
        for endpoint in [Endpoint::Register, Endpoint::RegisterPreAuth] {
            (self.shop.gateway).fault_until_cleared(endpoint, Fault::Http(502));
        }
        let mut last = String::new();
        for _ in 0..=MAX_ATTEMPTS {
            last = self.click(cart, order).await;
        }
        self.shop.gateway.clear_faults();
        format!("no registration gets through for a while; the last {last}")
    }

    /// With no call to ask about the number, it would be taken for a lost order that nobody can find.
    pub(super) fn collision(&mut self) -> String {
        let is_played = !self.troubles.three_calls;
        if is_played {
            self.shop
                .gateway
                .fault(Endpoint::Register, Fault::ErrorCode(1));
        }
        format!("a number will be refused as taken: {is_played}")
    }

    pub(super) fn fail_a_reversal(&mut self) -> String {
        self.shop
            .gateway
            .fault(Endpoint::Reverse, Fault::ErrorCode(7));
        "a reversal will meet code 7".into()
    }

    pub(super) fn drop_a_capture(&mut self) -> String {
        self.shop.gateway.fault(Endpoint::Deposit, Fault::Http(502));
        "a capture will meet a 502".into()
    }

    pub(super) fn acknowledgement_fault(&mut self) -> String {
        let times = self.pick(&[1, 1, 2, 9]);
        (self.shop.gateway).fault_times(Endpoint::Acknowledge, Fault::ErrorWithOrder(7), times);
        format!("{times} acknowledgements will show the order beside code 7")
    }

    pub(super) fn undo_refund(&mut self, order: &str) -> String {
        let was_full = self.shop.gateway.order(order).unwrap().remaining == 0;
        let is_undone = self.shop.gateway.undo_refund(order).is_ok();
        self.memory.undone.extend(is_undone.then(|| order.into()));
        self.reach("full refund undone", was_full && is_undone);
        format!("the bank undoes a refund of {order}: {is_undone}")
    }

    /// With `lands_soon`, the request gets no yes and lands within the settling period.
    pub(super) async fn operation_fault(&mut self, cart: usize, lands_soon: bool) -> String {
        let payment = self.payment_of(cart).await;
        if !lands_soon && self.dice.random_ratio(1, 8) {
            let times = self.dice.random_range(1..4);
            self.wire.refuse_connections(times);
            return format!("{times} operations get no connection");
        }
        let endpoint = match payment.status {
            Status::Authorized => {
                self.pick(&[Endpoint::Deposit, Endpoint::Deposit, Endpoint::Reverse])
            }
            _ => Endpoint::Refund,
        };
        let soon = minutes(self.pick(&[3, 9, 14]));
        let fault = match lands_soon {
            true => self.pick(&[Fault::ApplyLate(soon), Fault::ErrorThenApply(7, soon)]),
            false => self.call_fault(),
        };
        self.shop.gateway.fault(endpoint, fault);
        format!("{endpoint:?} will meet {fault:?}")
    }

    /// Some requests land after the settling period, when a person may have marked them failed.
    fn call_fault(&mut self) -> Fault {
        let delay = minutes(self.pick(&[1, 3, 9, 14, 40]));
        self.pick(&[
            Fault::LoseReply,
            Fault::LoseReply,
            Fault::ApplyLate(delay),
            Fault::ApplyLate(delay),
            Fault::Http(502),
            Fault::Empty,
            Fault::ErrorCode(7),
            Fault::ErrorCode(7),
            Fault::ApplyThenError(7),
            Fault::ErrorThenApply(7, delay),
        ])
    }

    /// A second worker takes what is due, and is stopped before or after one of its calls.
    pub(super) async fn freeze(&mut self) -> String {
        if self.frozen.is_some() {
            return self.wait().await;
        }
        let wire = self.wire.beside();
        let database = self
            .database
            .clone()
            .with_clock(Clock::manual(self.database.now()));
        let view = self.pick(&[self.whole_view(), self.earlier.clone()]);
        let (other, _) = merchants::start(&wire, &database, &view).await;
        let mut claims = other.worker.claim().await.unwrap();
        let counted: Vec<_> = claims.iter().map(|claim| self.count(claim)).collect();
        // Its other claims are dropped: their leases lapse.
        let Some((claim, (job, claims_before))) = claims.pop().zip(counted.last().cloned()) else {
            return "nothing is due".into();
        };
        let moment = self.dice.random_range(0..6);
        wire.freeze_at(moment);
        let mut run = async move { claim.run().await.unwrap() }.boxed_local();
        tokio::select! {
            () = &mut run => return "a second worker ran a job".into(),
            () = wire.frozen() => {}
        }
        self.frozen = Some(Frozen {
            job,
            since: self.shop.gateway.now(),
            claims_before,
            wire,
            run,
        });
        format!("a second worker freezes at moment {moment}")
    }

    pub(super) async fn thaw(&mut self) -> String {
        let Some(Frozen {
            job,
            since,
            claims_before,
            wire,
            run,
        }) = self.frozen.take()
        else {
            return "nobody is frozen".into();
        };
        if self.dice.random_ratio(1, 3) {
            return "the frozen worker is killed".into();
        }
        // The search for lost orders is the one job that has no payment.
        let id = job.1.parse().ok();
        let state = async |story: &Self| {
            Some(
                story.merchants[job.0]
                    .payments
                    .get(id.as_ref()?)
                    .await
                    .unwrap(),
            )
        };
        let before = state(self).await;
        let ledgers = self.shop.gateway.orders();
        wire.thaw();
        run.await;
        if self.shop.gateway.now() >= since + SETTLING_PERIOD {
            let requests = |ledger: &Order| requests_to_move_money(ledger).count();
            let got_one =
                |it: &Order| requests(&self.shop.gateway.order(&it.id).unwrap()) > requests(it);
            let held_up = ledgers.into_iter().filter(got_one).map(|it| it.id);
            self.memory.held_up.extend(held_up);
        }
        let overtaken = self.claims[&job] > claims_before;
        assert!(
            !overtaken || state(self).await == before,
            "J3: a worker that lost its lease changed the payment"
        );
        self.reach("worker overtaken", overtaken);
        format!("the frozen worker resumes; overtaken: {overtaken}")
    }

    pub(super) async fn restart(&mut self) -> String {
        for claim in self.shop.worker.claim().await.unwrap() {
            self.count(&claim);
        }
        self.serve_as_set().await;
        "the service is killed just after claiming, and starts again".into()
    }
}
