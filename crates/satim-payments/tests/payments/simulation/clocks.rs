//! Clocks that jump or disagree, and the check that pages go on being read (P3, P12).

use jiff::SignedDuration;
use satim_simulator::{Endpoint, Order, Status};

use super::story::Story;
use crate::shop::{POLL_INTERVAL, minutes};

/// Longer than the longest wait after a failed read, and shorter than any jump.
const CALM_POLLS: usize = 5;

impl Story {
    /// The gateway's clock stays right.
    pub(super) async fn step_the_clock(&mut self) -> String {
        // A frozen worker keeps a clock of its own, which would not step.
        self.thaw().await;
        let step = minutes(self.pick(&[30, 30, 120, 3 * 24 * 60]));
        let trouble = if self.pick(&[true, false]) {
            self.database.clock().set_back(step);
            "after the clock went back"
        } else {
            self.database.clock().advance(step);
            "after the clock went forward"
        };
        // A running worker looks at the clock several times a second.
        if self.pick(&[true, true, false]) {
            self.work().await;
        } else {
            self.restart().await;
        }
        self.clock_trouble = Some(trouble);
        format!("now is {trouble} by {step:?}")
    }

    pub(super) async fn skewed_instance(&mut self) -> String {
        let skew = SignedDuration::from_mins(self.pick(&[-30, 30, 600]));
        let clock = self.database.clock().on_a_machine_off_by(skew);
        self.serve(self.database.clone().with_clock(clock), self.whole_view())
            .await;
        assert_eq!(
            self.shop.payments.now(),
            self.database.now(),
            "J3: instances go by the database's clock"
        );
        self.clock_trouble = Some("on a skewed instance");
        format!("an instance whose clock is off by {skew:#} takes over")
    }

    /// The faults stop for a while. Every order that needs a read must then get one, unasked.
    pub(super) async fn calm(&mut self) -> String {
        self.stop_the_faults().await;
        let gateway = self.shop.gateway.clone();
        let mut waiting = Vec::new();
        for order in self.carts.iter().flat_map(|cart| &cart.orders) {
            let ledger = gateway.order(order).unwrap();
            let needs_a_read = match ledger.paid_at {
                None => gateway.now() < ledger.expires_at,
                Some(at) => {
                    at < ledger.expires_at
                        && !ledger.acknowledged
                        && ledger.status != Status::Reversed
                        // Once it is believed without one, its acknowledgement is not urgent.
                        && ledger.refunded == 0
                }
            };
            // Such a terminal cannot find a lost order, and a lie can close a page too soon.
            let is_excused = (self.troubles.three_calls && self.restores > 0)
                || self.lost_a_key
                || self.memory.misreported.contains(order);
            waiting.extend((needs_a_read && !is_excused).then_some(ledger));
        }
        self.work().await;
        for _ in 0..CALM_POLLS {
            self.shop.skip(POLL_INTERVAL);
            self.work().await;
        }

        let reads = |order: &Order| order.calls_to(Endpoint::Acknowledge).len();
        for before in waiting {
            let after = gateway.order(&before.id).unwrap();
            assert!(
                reads(&after) > reads(&before),
                "P3: {} was abandoned",
                before.id
            );
            if let Some(trouble) = self.clock_trouble {
                self.reach(&format!("paid {trouble}"), after.acknowledged);
            }
        }
        "all is calm for a while".into()
    }
}
