//! The things that happen in a run, each drawn from the seed.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use satim_inbox::{Claim, Clock, Database};
use satim_payments::{Capture, LinkId, NewOperation};
use satim_simulator::{Access, Misreport, Simulator, cards};

use super::acts::Act;
use super::carts::{Cart, Origin};
use super::fences::Deliveries;
use super::memory::Memory;
use super::merchants::{self, APPS, Merchant, Settings};
use super::mishaps::Frozen;
use super::origin_scenes::scenes_without_a_payment;
use super::scenes::{Troubles, scenes};
use super::stage::Stage;
use super::wire::Wire;
use crate::rows::Rows;
use crate::shop::{LEASE, Shop, dinars, minutes, opening_time};

/// A job's merchant and key.
pub(super) type JobName = (usize, String);

pub(super) struct Story {
    /// The merchant whose turn it is, with the worker of them all.
    pub shop: Shop,
    pub turn: usize,
    /// As the serving instance opened them, perhaps before the last change.
    pub merchants: Vec<Merchant>,
    pub settings: Vec<Settings>,
    /// As they were before the last change.
    pub earlier: Vec<Settings>,
    pub deliveries: Deliveries,
    /// On the database's own clock, whatever the clock of the instance that serves.
    pub database: Database,
    pub replaced: Database,
    pub carts: Vec<Cart>,
    /// One for each merchant, if the carts are payers at a link.
    pub links: Vec<LinkId>,
    pub memory: Memory,
    pub log: Vec<String>,
    /// The endings and rare turns that it came to, to show what the seeds cover.
    pub reached: Vec<String>,
    pub dice: Xoshiro256PlusPlus,
    pub wire: Wire,
    pub frozen: Option<Frozen>,
    pub claims: HashMap<JobName, usize>,
    pub backup: (Rows, Deliveries),
    pub restores: usize,
    /// A backup was restored that is older than a login, and so lacks the key to its numbers.
    pub lost_a_key: bool,
    /// What last went wrong with a clock.
    pub clock_trouble: Option<&'static str>,
    pub troubles: Troubles,
}

impl Story {
    pub(super) async fn begin(seed: u64, stage: &Stage) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let gateway = Simulator::builder()
            .seed(seed)
            .frozen_at(opening_time())
            .without_socket();
        let has_three_calls = dice.random_ratio(1, 4);
        if has_three_calls {
            let access = *[Access::Denied, Access::Absent].choose(&mut dice).unwrap();
            gateway.switch(|switches| switches.undocumented_endpoints = access);
        }
        let troubles = Troubles {
            restores: dice.random_ratio(if has_three_calls { 2 } else { 1 }, 3),
            clocks: dice.random_ratio(1, 3),
            three_calls: has_three_calls,
            changes: dice.random_ratio(1, 2),
            origin: Origin::of_seed(seed),
        };
        let shapes = [
            (1, 1),
            (1, 1),
            (1, 1),
            (1, 1),
            (1, 2),
            (2, 2),
            (2, 2),
            (3, 3),
        ];
        let (merchants, count) = *match troubles.origin {
            // More payers than places.
            Origin::Link => [(1, 2), (1, 2), (1, 3), (2, 4)].choose(&mut dice).unwrap(),
            _ => shapes.choose(&mut dice).unwrap(),
        };
        let settings: Vec<_> = APPS.into_iter().take(merchants).map(Settings::of).collect();
        for merchant in &settings {
            gateway.add_login(merchant.login.clone());
        }
        // The gateway carries a short reference in a field, and a long one in the description.
        let endings = [(); 2].map(|()| *[" of [many] & more", ""].choose(&mut dice).unwrap());
        let cart = |number: usize| Cart {
            merchant: number % merchants,
            // Every merchant uses the same references.
            reference: format!(
                "cart-{}{}",
                number / merchants,
                endings[number / merchants % 2]
            ),
            capture: match !has_three_calls && dice.random_ratio(1, 3) {
                true => Capture::Manual,
                false => Capture::Automatic,
            },
            payment: None,
            orders: Vec::new(),
            request: None,
        };
        let carts = (0..count).map(cart).collect();

        let database = stage.live.clone().with_clock(Clock::manual(opening_time()));
        Rows::none_with_billing().put_back(&database).await;
        let wire = Wire::to(&gateway);
        let (shop, merchants) = merchants::start(&wire, &database, &settings).await;
        let mut story = Self {
            backup: Default::default(),
            shop,
            turn: 0,
            merchants,
            earlier: settings.clone(),
            settings,
            deliveries: Deliveries::default(),
            database,
            replaced: stage.replaced.clone(),
            carts,
            links: Vec::new(),
            memory: Memory::default(),
            log: vec![format!("{troubles:?}")],
            reached: Vec::new(),
            dice,
            wire,
            frozen: None,
            claims: HashMap::new(),
            restores: 0,
            lost_a_key: false,
            clock_trouble: None,
            troubles,
        };
        match troubles.origin {
            Origin::Shop => {}
            Origin::Bill => story.issue_some_bills().await,
            Origin::Link => story.publish_links().await,
        }
        if troubles.restores {
            story.backup.0 = Rows::with_billing(&story.database).await;
        }
        story
    }

    pub(super) async fn unfold(&mut self) {
        for _ in 0..self.dice.random_range(5..16) {
            let cart = self.dice.random_range(0..self.carts.len());
            let Some(payment) = self.any_payment_of(cart).await else {
                for act in self.pick(&scenes_without_a_payment(self.troubles)) {
                    self.act(*act, cart, &mut String::new()).await;
                }
                continue;
            };
            let Some(mut order) = self.carts[cart].orders.choose(&mut self.dice).cloned() else {
                self.act(Act::Click, cart, &mut String::new()).await;
                continue;
            };
            for act in self.pick(&scenes(&payment, self.troubles)) {
                self.act(*act, cart, &mut order).await;
            }
            if self.dice.random_ratio(2, 3) {
                self.work().await;
            }
        }
    }

    /// `order` is the page that the customer is on. A click leads to another.
    async fn act(&mut self, act: Act, cart: usize, order: &mut String) {
        self.turn_to(self.carts[cart].merchant);
        // A closed bill and a full link give none.
        let may_lack_one = self.troubles.origin != Origin::Shop && act.needs_a_payment();
        if may_lack_one && self.any_payment_of(cart).await.is_none() {
            return;
        }
        let line = match act {
            Act::Click => self.click(cart, order).await,
            Act::Customer => self.customer(order),
            Act::Pay => self.card(order, cards::ACCEPTED),
            Act::Refusal => self.card(order, cards::WRONG_CVV),
            Act::PayEveryPage => self.pay_every_page(cart),
            Act::Back => self.go_back(cart, order),
            Act::Callbacks => self.callbacks(order).await,
            Act::Operate => self.operate(cart).await,
            Act::RefundPart => {
                let request = NewOperation::new(format!("part-{}", self.log.len()));
                self.ask(cart, request.amount(dinars(110))).await
            }
            Act::RefundAll => self.ask(cart, NewOperation::new("all")).await,
            Act::AskAgain => self.ask_again(cart).await,
            Act::AskAnew => self.ask_anew(cart).await,
            Act::Cancel => self.cancel(cart).await,
            Act::Change => self.change(cart).await,
            Act::Renew => self.renew(cart).await,
            Act::Collision => self.collision(),
            Act::FailedReversal => self.fail_a_reversal(),
            Act::Console => self.in_the_console(order),
            Act::Person => self.person(cart).await,
            Act::StaleRefund => self.stale_refund(cart).await,
            Act::StaleCancel => self.stale_cancel(cart, order).await,
            Act::RefundSetAside => self.refund_set_aside(cart).await,
            Act::ReadFault => self.read_fault(order),
            Act::RegistrationFault => self.registration_fault(),
            Act::RegistrationOutage => self.registration_outage(cart, order).await,
            Act::PagesStayOpen => {
                self.shop.leave_pages_open();
                "the terminal cannot close its pages".into()
            }
            Act::AcknowledgementFault => self.acknowledgement_fault(),
            Act::OperationFault => self.operation_fault(cart, false).await,
            Act::LateFault => self.operation_fault(cart, true).await,
            Act::DroppedCapture => self.drop_a_capture(),
            Act::WrongCurrency => self.misreport(order, Misreport::Currency("978".into())),
            Act::UndoRefund => self.undo_refund(order),
            Act::Freeze => self.freeze().await,
            Act::Thaw => self.thaw().await,
            Act::Restart => self.restart().await,
            Act::Work => {
                self.work().await;
                "the worker runs".into()
            }
            Act::Wait => self.wait().await,
            Act::Settle => {
                self.shop.pass(minutes(20)).await;
                "the settling period passes".into()
            }
            Act::Calm => self.calm().await,
            Act::ClockStep => self.step_the_clock().await,
            Act::SkewedInstance => self.skewed_instance().await,
            Act::Backup => self.back_up().await,
            Act::Restore => self.restore().await,
            Act::Recover => self.recover().await,
            Act::StalledRecovery => self.stall_the_recovery(cart).await,
            Act::NewTerminal => self.new_terminal(),
            Act::NewPassword => self.new_password(),
            Act::Suspend => self.suspend(true).await,
            Act::Resume => self.suspend(false).await,
            Act::ToggleEndpoint => self.toggle_endpoint().await,
            Act::Follow => self.follow().await,
            Act::Lag => self.lag().await,
            Act::OpenAgain => self.open_again(cart).await,
            Act::Cheque => self.close_bill(cart, true).await,
            Act::Void => self.close_bill(cart, false).await,
            Act::Reopen => self.reopen_bill(cart).await,
            Act::Correct => self.correct_bill(cart).await,
            Act::Rival => self.rival(cart).await,
        };
        self.log
            .push(format!("{} cart {cart}: {line}", self.shop.gateway.now()));
        self.judge_origins().await;
    }

    /// These hold at every moment, and not only once the faults have stopped.
    pub(super) async fn judge_origins(&mut self) {
        match self.troubles.origin {
            Origin::Shop => {}
            Origin::Bill => self.judge_bills().await,
            Origin::Link => self.judge_links().await,
        }
    }

    pub(super) async fn stop_the_faults(&mut self) {
        self.shop.gateway.clear_faults();
        self.wire.refuse_connections(0);
        for order in &self.memory.misreported {
            self.shop.gateway.clear_misreports(order).unwrap();
        }
        self.memory.in_euros.clear();
        self.thaw().await;
        self.follow().await;
    }

    /// No hint is given: the timers alone must bring the books up to date.
    pub(super) async fn calm_down(&mut self) {
        self.stop_the_faults().await;
        self.recover().await;
        self.calm().await;
        self.follow_the_timers().await;
        // Every order that is still watched is read within a day.
        self.shop.skip(minutes(24 * 60));
        self.work().await;
        self.follow_the_timers().await;
    }

    /// Runs the jobs on time for as long as a settling period can need.
    async fn follow_the_timers(&mut self) {
        for _ in 0..6 * self.carts.len() {
            let next = "SELECT MIN(run_at) AS at FROM inbox_jobs WHERE finished_at IS NULL AND kind = 'payment'";
            let at = self
                .database
                .query(next)
                .one()
                .await
                .unwrap()
                .get::<Option<Timestamp>>("at");
            let wait = at
                .unwrap()
                .map(|at| at.duration_since(self.database.now()).unsigned_abs());
            let Some(wait) = wait.filter(|wait| *wait <= minutes(60)) else {
                return;
            };
            self.shop.skip(wait);
            self.work().await;
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.dice).unwrap().clone()
    }

    pub(super) fn reach(&mut self, turn: &str, is_reached: bool) {
        self.reached.extend(is_reached.then(|| turn.into()));
    }

    pub(super) fn count(&mut self, claim: &Claim) -> (JobName, usize) {
        let app = claim.job().database().scope().app();
        let merchant = APPS.iter().position(|it| *it == app).unwrap();
        let job = (merchant, claim.job().key().unwrap().to_owned());
        let claims = self.claims.entry(job.clone()).or_default();
        *claims += 1;
        (job, *claims)
    }

    pub(super) async fn work(&mut self) {
        for _ in 0..100 {
            let claims = self.shop.worker.claim().await.unwrap();
            if claims.is_empty() {
                return;
            }
            for claim in claims {
                self.count(&claim);
                claim.run().await.unwrap();
            }
        }
        panic!("a job is due for ever");
    }

    /// Before a call that waits for a job: nothing else is due, and no dead worker holds a lease.
    pub(super) async fn clear_the_way(&mut self) {
        self.shop.skip(LEASE + Duration::from_secs(1));
        self.work().await;
    }

    pub(super) async fn wait(&mut self) -> String {
        let time = Duration::from_secs(self.pick(&[5, 30, 61, 61, 300, 300, 960, 1500]));
        self.shop.skip(time);
        self.work().await;
        format!("{time:?} pass")
    }
}
