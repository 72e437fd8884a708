//! What the bank usually takes from a day's takings. It tells similar days apart, and it keeps a
//! line that lacks a payment from passing for a higher commission.

use std::collections::HashSet;

/// Fewer lines could agree by chance.
const LINES_FOR_A_TARIFF: usize = 3;
/// More lines would cost time, and tell no more.
const MAX_LINES: usize = 200;
/// Each pair of them suggests a rate and a fee.
const MAX_PAIRED: usize = 40;
/// A rate alone may be off by this share of the takings, since a bank rounds in its own way.
const RATE_TOLERANCE: f64 = 0.000_05;
/// In centimes, besides one for each payment.
const ROUNDING: f64 = 2.0;

/// A commission, and the takings from which it may have been taken.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub commission: i64,
    pub paid: i64,
    pub total: i64,
    pub payments: usize,
}

/// Its figures only choose among days. No amount is ever computed from them.
#[derive(Clone, Copy)]
pub(super) struct Tariff {
    basis: Basis,
    rate: f64,
    fee: f64,
}

#[derive(Clone, Copy)]
struct Basis {
    /// The rate is on what the refunds leave of the payments.
    is_after_refunds: bool,
    /// Otherwise the fee is for each line.
    is_for_each_payment: bool,
}

impl Basis {
    fn all() -> impl Iterator<Item = Self> {
        (0..4).map(|it| Self {
            is_after_refunds: it % 2 == 1,
            is_for_each_payment: it >= 2,
        })
    }

    /// What the rate multiplies, and what the fee does.
    fn of(self, sample: &Sample) -> (i64, i64) {
        let amount = match self.is_after_refunds {
            true => sample.total.max(0),
            false => sample.paid,
        };
        match self.is_for_each_payment {
            true => (amount, sample.payments as i64),
            false => (amount, 1),
        }
    }

    fn rate_of(self, sample: &Sample) -> Option<Tariff> {
        let amount = self.of(sample).0;
        (amount > 0).then(|| Tariff {
            basis: self,
            rate: sample.commission as f64 / amount as f64,
            fee: 0.0,
        })
    }

    fn rate_and_fee_of(self, one: &Sample, other: &Sample) -> Option<Tariff> {
        let [(a, m, x), (b, n, y)] = [one, other].map(|it| {
            let (amount, fees) = self.of(it);
            (amount as f64, fees as f64, it.commission as f64)
        });
        let determinant = a * n - b * m;
        let (rate, fee) = ((x * n - y * m) / determinant, (a * y - b * x) / determinant);
        (determinant != 0.0 && rate >= 0.0 && fee >= 1.0).then_some(Tariff {
            basis: self,
            rate,
            fee,
        })
    }
}

impl Tariff {
    /// The one that explains most of the lines, if there is one. A line has a sample for each day
    /// that it could be.
    pub(super) fn usual(lines: impl Iterator<Item = Vec<Sample>>) -> Option<Self> {
        let lines = Vec::from_iter(lines.filter(|it| !it.is_empty()).take(MAX_LINES));
        let samples = || lines.iter().flatten();
        let rates = Basis::all().filter(|it| !it.is_for_each_payment);
        let rates = rates.flat_map(|basis| samples().filter_map(move |it| basis.rate_of(it)));
        let mut best = Best::default();
        rates.for_each(|it| best.consider(it, &lines));
        if best.explained.len() < lines.len() {
            let paired = Vec::from_iter(samples().take(MAX_PAIRED));
            for (place, one) in paired.iter().enumerate() {
                for other in &paired[..place] {
                    let tariffs = Basis::all().filter_map(|it| it.rate_and_fee_of(one, other));
                    tariffs.for_each(|it| best.consider(it, &lines));
                }
            }
        }
        let most = best.explained.len();
        let is_usual = most >= LINES_FOR_A_TARIFF && most * 2 > lines.len() && !best.has_a_rival;
        best.tariff.filter(|_| is_usual)
    }

    pub(super) fn explains(&self, sample: &Sample) -> bool {
        let (amount, fees) = self.basis.of(sample);
        let rounding = ROUNDING + sample.payments as f64;
        // Two free figures fit more by chance, so they must fit closely.
        let tolerance = match self.has_a_fee() {
            true => rounding,
            false => rounding.max(amount as f64 * RATE_TOLERANCE),
        };
        let expected = self.rate * amount as f64 + self.fee * fees as f64;
        sample.payments > 0 && (sample.commission as f64 - expected).abs() <= tolerance
    }

    fn has_a_fee(&self) -> bool {
        self.fee > 0.0
    }
}

#[derive(Default)]
struct Best {
    tariff: Option<Tariff>,
    /// The place of each line that it explains, and that of the line's sample.
    explained: Vec<(usize, usize)>,
    /// Another tariff, which is as simple, explains as many lines in another way.
    has_a_rival: bool,
}

impl Best {
    fn consider(&mut self, tariff: Tariff, lines: &[Vec<Sample>]) {
        let explained = lines.iter().enumerate().filter_map(|(line, samples)| {
            Some((line, samples.iter().position(|it| tariff.explains(it))?))
        });
        let explained = Vec::from_iter(explained);
        if explained.len() < self.explained.len() {
            return;
        }
        // Any two different days have some rate and fee in common.
        let days = explained
            .iter()
            .map(|it| tariff.basis.of(&lines[it.0][it.1]));
        if tariff.has_a_fee() && HashSet::<_>::from_iter(days).len() < LINES_FOR_A_TARIFF {
            return;
        }
        if explained.len() > self.explained.len() {
            (self.tariff, self.explained, self.has_a_rival) = (Some(tariff), explained, false);
        } else if self.tariff.map(|it| it.has_a_fee()) == Some(tariff.has_a_fee()) {
            self.has_a_rival |= explained != self.explained;
        }
    }
}
