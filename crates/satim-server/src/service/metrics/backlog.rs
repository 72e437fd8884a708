//! The gauges that are read from the database: what waits for a worker, or for a person.

use std::collections::BTreeMap;
use std::fmt;

use prometheus_client::encoding::{EncodeMetric, MetricEncoder};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;
use satim_inbox::Stats;
use satim_payments::{ALGIERS, Attention};

use crate::service::{Merchant, Service};

/// For each gauge. Those with the highest values are named, and the rest share one series.
const MAX_NAMED_MERCHANTS: usize = 50;
/// No merchant can have this name.
const THE_REST: &str = "(others)";

#[derive(Default)]
pub(super) struct Backlog {
    jobs: Stats,
    /// None for an inbox alone.
    books: Option<Books>,
}

struct Books {
    attention: Attention,
    is_recovering: bool,
}

/// A gauge's name, its help, and its value for one merchant.
type Count = (&'static str, &'static str, fn(&Backlog) -> Option<u64>);

const COUNTS: [Count; 6] = [
    ("dead_jobs", "Dead letters", |it| Some(it.jobs.dead)),
    ("open_reviews", "Reviews that wait for a person", |it| {
        Some(it.books.as_ref()?.attention.open_reviews)
    }),
    (
        "unknown_operations",
        "Operations whose outcome is unknown",
        |it| Some(it.books.as_ref()?.attention.unknown_operations),
    ),
    (
        "unreadable_attempts",
        "Attempts whose last read failed",
        |it| Some(it.books.as_ref()?.attention.unreadable_attempts),
    ),
    (
        "charges_set_aside",
        "Charges that no payment counts, and that were not given back",
        |it| Some(it.books.as_ref()?.attention.charges_set_aside),
    ),
    (
        "recovering",
        "1 while no attempt can start, because lost orders are being looked for",
        |it| Some(it.books.as_ref()?.is_recovering.into()),
    ),
];

impl Backlog {
    pub(super) async fn of(merchant: &Merchant) -> anyhow::Result<Self> {
        let (jobs, mut books) = (merchant.database.stats().await?, None);
        if let Ok(payments) = merchant.payments() {
            books = Some(Books {
                attention: payments.attention().await?,
                is_recovering: payments.recovery().await?.is_some(),
            });
        }
        Ok(Self { jobs, books })
    }

    /// It opens no merchant, and makes the same few queries however many there are.
    pub(super) async fn of_stored(service: &Service) -> anyhow::Result<Vec<(String, Self)>> {
        let (listing, database) = (service.listing(), &service.database);
        if !listing.has_stored() {
            return Ok(Vec::new());
        }
        let today = ALGIERS.to_datetime(database.now()).date();
        let mut jobs = database.stats_of_apps().await?;
        let mut books = satim_payments::overview_of_apps(database, today).await?;
        // Both hold the apps of other services too.
        let ours = listing.stored().map(|record| {
            let backlog = Self {
                jobs: jobs.remove(&record.name).unwrap_or_default(),
                books: books.remove(&record.name).map(|it| Books {
                    attention: it.attention,
                    is_recovering: it.is_recovering,
                }),
            };
            (record.name.clone(), backlog)
        });
        Ok(ours.collect())
    }

    /// Its own series have no `merchant` label. Each of `others` has a series only above zero.
    pub(super) fn register(&self, registry: &mut Registry, others: &[(String, Self)]) {
        let help = "How long the oldest due job has waited";
        registry.register("oldest_due_job_age_seconds", help, self.waits(others));
        for (name, help, count) in COUNTS {
            let mut series = Vec::from_iter(count(self).map(|own| (Vec::new(), own)));
            let theirs = (others.iter()).filter_map(|(name, it)| Some((&**name, count(it)?)));
            let worst = worst(theirs.collect(), u64::saturating_add);
            series.extend(worst.map(|(name, value)| (vec![("merchant", name)], value)));
            if !series.is_empty() {
                registry.register(name, help, Gauges(series));
            }
        }
    }

    fn waits(&self, others: &[(String, Self)]) -> Gauges<f64> {
        let own = self.jobs.kinds.iter();
        let own = own.map(|it| (vec![("kind", it.kind.clone())], it.oldest_due.as_secs_f64()));
        let mut series = Vec::from_iter(own);
        // A merchant names its own webhooks, so they all count as the one kind `webhook`.
        let mut by_family = BTreeMap::<&str, BTreeMap<&str, u64>>::new();
        for (name, backlog) in others {
            for jobs in &backlog.jobs.kinds {
                let family = jobs.kind.split(':').next().unwrap_or_default();
                let longest = by_family
                    .entry(family)
                    .or_default()
                    .entry(name)
                    .or_default();
                *longest = jobs.oldest_due.as_secs().max(*longest);
            }
        }
        for (family, waits) in by_family {
            series.extend(
                worst(waits.into_iter().collect(), u64::max).map(|(name, seconds)| {
                    let labels = vec![("kind", family.into()), ("merchant", name)];
                    (labels, seconds as f64)
                }),
            );
        }
        Gauges(series)
    }
}

/// The merchants above zero, of which `merge` makes one past [`MAX_NAMED_MERCHANTS`].
fn worst(
    mut values: Vec<(&str, u64)>,
    merge: fn(u64, u64) -> u64,
) -> impl Iterator<Item = (String, u64)> {
    values.retain(|(_, value)| *value > 0);
    values.sort_by_key(|(_, value)| std::cmp::Reverse(*value));
    let rest = values.split_off(values.len().min(MAX_NAMED_MERCHANTS));
    let rest = rest.into_iter().map(|(_, value)| value).reduce(merge);
    values.extend(rest.map(|value| (THE_REST, value)));
    values.into_iter().map(|(name, value)| (name.into(), value))
}

/// The series of one gauge, which need not have the same labels.
#[derive(Debug)]
struct Gauges<T>(Vec<(Vec<(&'static str, String)>, T)>);

impl<T: prometheus_client::encoding::EncodeGaugeValue> EncodeMetric for Gauges<T> {
    fn encode(&self, mut encoder: MetricEncoder) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(labels, value)| match labels.is_empty() {
                true => encoder.encode_gauge(value),
                false => encoder.encode_family(labels)?.encode_gauge(value),
            })
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Gauge
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_merchants_in_trouble_make_a_bounded_number_of_series_and_none_is_lost() {
        let names = Vec::from_iter((0..1000).map(|it: u64| it.to_string()));
        let values = names.iter().map(String::as_str).zip(0..);
        let series = Vec::from_iter(worst(values.collect(), u64::saturating_add));
        assert_eq!(series.len(), MAX_NAMED_MERCHANTS + 1);
        assert_eq!(series[0], ("999".into(), 999));
        assert_eq!(
            series[MAX_NAMED_MERCHANTS],
            (THE_REST.into(), (0..950).sum())
        );
    }
}
