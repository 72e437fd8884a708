//! K2: the journal adds up to what each payment has.

use std::collections::BTreeMap;

use jiff::civil::date;
use satim_payments::{ALGIERS, Movement, Payment, Period};

use super::story::Story;
use crate::movements::{forget_the_journal, journal};
use crate::shop::Shop;

impl Story {
    /// An upgrade must derive a journal that holds as well, from the timelines alone.
    pub(super) async fn judge_journal(&mut self, payments: &[Payment]) {
        let written = add_up(&self.shop, payments).await;
        let mut endings = Vec::from_iter(written.iter().map(ending));
        // Within one instant, the journal's order follows the attempts' ids, which are not seeded.
        endings.sort();
        self.reached.extend(endings);
        forget_the_journal(&self.shop).await;
        satim_payments::migrate(&self.database).await.unwrap();
        let derived = add_up(&self.shop, payments).await;
        assert_eq!(
            takings(&derived),
            takings(&written),
            "an upgrade keeps the dates"
        );
    }
}

fn ending(movement: &Movement) -> String {
    let mark = match (movement.internal, movement.set_aside) {
        (true, _) => " internal",
        (_, true) => " set aside",
        _ => "",
    };
    format!("movement {}{mark}", movement.kind)
}

/// What each payment counted at each instant.
fn takings(movements: &[Movement]) -> BTreeMap<String, i64> {
    let mut takings = BTreeMap::new();
    for it in movements.iter().filter(|it| !it.set_aside) {
        let key = format!("{} {} {}", it.payment, it.at, it.kind);
        *takings.entry(key).or_default() += it.amount.centimes();
    }
    takings
}

async fn add_up(shop: &Shop, payments: &[Payment]) -> Vec<Movement> {
    let movements = journal(shop, None).await;
    let sum = |is_wanted: &dyn Fn(&Movement) -> bool| -> i64 {
        let wanted = movements.iter().filter(|it| is_wanted(it));
        wanted.map(|it| it.amount.centimes()).sum()
    };
    for payment in payments {
        let counted = sum(&|it| it.payment == payment.id && !it.set_aside);
        let balance = payment.amount_captured.centimes() - payment.amount_refunded.centimes();
        assert_eq!(
            counted,
            balance.cast_signed(),
            "K2: movements add up to the balance"
        );
        let charges = payment.set_aside();
        for attempt in &payment.attempts {
            let charge = charges
                .iter()
                .find(|it| it.attempt_id == attempt.id && !it.held);
            assert_eq!(
                sum(&|it| it.attempt_id == attempt.id && it.set_aside),
                charge.map_or(0, |it| it.remaining.centimes().cast_signed()),
                "K2: money that is set aside is a movement too"
            );
        }
    }
    assert_eq!(
        sum(&|it| it.internal),
        0,
        "accepting moves nothing at the bank"
    );
    let ever = Period::new(date(2000, 1, 1), date(2100, 1, 1)).unwrap();
    let mut total = 0;
    for day in shop.payments.journal_days(ever).await.unwrap() {
        let is_of_the_day = |it: &Movement| {
            ALGIERS.to_datetime(it.at).date() == day.day && it.currency == day.currency
        };
        assert_eq!(
            day.sums.net(),
            sum(&|it| is_of_the_day(it) && !it.set_aside)
        );
        total += day.sums.net() + day.sums.set_aside;
    }
    assert_eq!(total, sum(&|_| true), "the days add up to the journal");
    movements
}
