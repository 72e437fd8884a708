//! What goes wrong: at the gateway, on the wire and in our own workers.

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use rand::RngExt;
use satim_inbox::Clock;
use satim_payments::{Payment, Status};
use satim_simulator::{Endpoint, Fault, Misreport, Target};

use super::story::Story;
use super::wire::Wire;
use crate::shop::minutes;

/// A worker stopped in the middle of a call, with its clock: it cannot tell that time passes.
pub(super) struct Frozen {
    payment: String,
    claims_before: usize,
    wire: Wire,
    run: LocalBoxFuture<'static, ()>,
}

impl Story {
    pub(super) fn read_fault(&mut self, order: &str) -> String {
        let fault = self.call_fault();
        let endpoint = self.pick(&[Endpoint::Register, Endpoint::Acknowledge, Endpoint::Status]);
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
            1 => {
                gateway.misreport(order, lie.clone()).unwrap();
                format!("{order} is misreported: {lie:?}")
            }
            2 => {
                gateway.clear_misreports(order).unwrap();
                format!("{order} is reported truly")
            }
            _ => {
                gateway.fault(endpoint, fault);
                format!("{endpoint:?} will meet {fault:?}")
            }
        }
    }

    pub(super) fn operation_fault(&mut self, payment: &Payment) -> String {
        if self.dice.random_ratio(1, 8) {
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
        let fault = self.call_fault();
        self.shop.gateway.fault(endpoint, fault);
        format!("{endpoint:?} will meet {fault:?}")
    }

    /// Some requests land after the settling period, when a person may have marked them failed.
    fn call_fault(&mut self) -> Fault {
        let late = Fault::ApplyLate(minutes(self.pick(&[1, 3, 9, 14, 40])));
        self.pick(&[
            Fault::LoseReply,
            Fault::LoseReply,
            late,
            late,
            Fault::Http(503),
            Fault::Empty,
            Fault::ErrorCode(7),
        ])
    }

    /// A second worker takes what is due, and is stopped before or after one of its calls.
    pub(super) async fn freeze(&mut self) -> String {
        if self.frozen.is_some() {
            return self.wait().await;
        }
        let wire = Wire::to(&self.shop.gateway);
        let database = self
            .shop
            .outbox
            .database()
            .clone()
            .with_clock(Clock::manual(self.shop.payments.now()));
        let other = wire.serve(database).await;
        let mut claims = other.worker.claim().await.unwrap();
        let counted: Vec<_> = claims.iter().map(|claim| self.count(claim)).collect();
        // Its other claims are dropped: their leases lapse.
        let Some((claim, (payment, claims_before))) = claims.pop().zip(counted.last().cloned())
        else {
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
            payment,
            claims_before,
            wire,
            run,
        });
        format!("a second worker freezes at moment {moment}")
    }

    pub(super) async fn thaw(&mut self) -> String {
        let Some(Frozen {
            payment,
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
        let id = payment.parse().unwrap();
        let before = self.shop.get(&id).await;
        wire.thaw();
        run.await;
        let overtaken = self.claims[&payment] > claims_before;
        assert!(
            !overtaken || self.shop.get(&id).await == before,
            "J3: a worker that lost its lease changed the payment"
        );
        self.reached
            .extend(overtaken.then(|| "worker overtaken".into()));
        format!("the frozen worker resumes; overtaken: {overtaken}")
    }

    pub(super) async fn restart(&mut self) -> String {
        for claim in self.shop.worker.claim().await.unwrap() {
            self.count(&claim);
        }
        self.shop = self.wire.serve(self.shop.outbox.database().clone()).await;
        "the service is killed just after claiming, and starts again".into()
    }
}
