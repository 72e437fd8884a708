//! A bar for each day. Lengths are percentages, so the drawing stretches and its text does not.

use jiff::civil::Date;
use satim_payments::Sums;

use super::CURRENCY;
use crate::text::dates;
use crate::web::console::frame::Frame;

const GRID_STEPS: u64 = 4;
const SMALLEST_STEP_DINARS: u64 = 100;
const DAYS_BETWEEN_LABELS: usize = 7;
const BAR_SHARE_OF_ITS_DAY: f64 = 0.64;

pub(super) struct Chart {
    pub bar_width: f64,
    pub bars: Vec<Bar>,
    /// How far down each line is, and its figure.
    pub grid: Vec<(f64, String)>,
}

pub(super) struct Bar {
    pub x: f64,
    pub middle: f64,
    /// Class and height, back to front: what shows of the first is what was refunded.
    pub layers: [(&'static str, f64); 2],
    pub label: Option<String>,
    pub tooltip: String,
}

impl Chart {
    pub(super) fn new(days: &[(Date, Sums)], frame: &Frame) -> Self {
        let step = round_step(
            days.iter()
                .map(|(_, takings)| whole_bar(takings))
                .max()
                .unwrap_or_default(),
        );
        // Centimes over dinars are a percentage already.
        let height = |centimes: u64| centimes as f64 / (step * GRID_STEPS) as f64;
        let day_width = 100.0 / days.len() as f64;
        let bar_width = day_width * BAR_SHARE_OF_ITS_DAY;
        let bar = |(position, (day, takings)): (usize, &(Date, Sums))| {
            let middle = (position as f64 + 0.5) * day_width;
            let days_ago = days.len() - 1 - position;
            Bar {
                x: middle - bar_width / 2.0,
                middle,
                layers: [
                    ("refunded", height(whole_bar(takings))),
                    ("net", height(kept(takings))),
                ],
                label: days_ago
                    .is_multiple_of(DAYS_BETWEEN_LABELS)
                    .then(|| day.strftime("%d/%m").to_string()),
                tooltip: format!(
                    "{} · {}",
                    dates::day(*day),
                    frame.sum(takings.net(), CURRENCY)
                ),
            }
        };
        let line = |level: u64| {
            (
                100.0 - height(level * step * 100),
                frame.number(level * step),
            )
        };
        Self {
            bar_width,
            bars: days.iter().enumerate().map(bar).collect(),
            grid: (0..=GRID_STEPS).map(line).collect(),
        }
    }
}

/// A day that gave back more than it took has only its refunds to show.
fn kept(day: &Sums) -> u64 {
    day.net().try_into().unwrap_or(0)
}

fn whole_bar(day: &Sums) -> u64 {
    kept(day) + day.refunded.unsigned_abs()
}

/// The least round number of dinars between two lines that makes room for these centimes.
fn round_step(highest: u64) -> u64 {
    let needed = highest.div_ceil(100 * GRID_STEPS).max(SMALLEST_STEP_DINARS);
    let tenth = 10_u64.pow(needed.ilog10() - 1);
    [10, 15, 20, 25, 50]
        .map(|factor| factor * tenth)
        .into_iter()
        .find(|step| *step >= needed)
        .unwrap_or(100 * tenth)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_scale_is_round_and_holds_the_best_day() {
        assert_eq!(
            [0, 40_000, 40_001, 5_966_056, 39_000_000].map(super::round_step),
            [100, 100, 150, 15_000, 100_000]
        );
    }
}
