use std::time::{Duration, Instant};

use jiff::Timestamp;

/// The simulator's time: it follows real time or stands still, and never goes back.
pub(crate) struct Clock {
    base: Timestamp,
    running_since: Option<Instant>,
    /// How far it has been moved on, in all.
    pub(super) advanced: Duration,
}

impl Clock {
    pub(crate) fn running() -> Self {
        Self {
            base: Timestamp::now(),
            running_since: Some(Instant::now()),
            advanced: Duration::ZERO,
        }
    }

    pub(crate) fn frozen(at: Timestamp) -> Self {
        Self {
            base: at,
            running_since: None,
            advanced: Duration::ZERO,
        }
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.running_since
            .map_or(self.base, |since| later(self.base, since.elapsed()))
    }

    pub(crate) fn advance(&mut self, by: Duration) {
        self.base = later(self.base, by);
        self.advanced = self.advanced.saturating_add(by);
    }

    /// The real time until the clock reaches `time`. A frozen one never does by itself.
    pub(crate) fn real_wait_until(&self, time: Timestamp) -> Option<Duration> {
        self.running_since.map(|_| between(self.now(), time))
    }
}

/// Adds, stopping at the end of time.
pub(crate) fn later(time: Timestamp, by: Duration) -> Timestamp {
    time.checked_add(by).unwrap_or(Timestamp::MAX)
}

/// Zero if `to` is not after `from`.
pub(crate) fn between(from: Timestamp, to: Timestamp) -> Duration {
    Duration::try_from(to.duration_since(from)).unwrap_or_default()
}

/// Durations in JSON, as people write them: `"20m"`, `"1h 30m"`, `"2d"`.
pub(crate) mod optional_duration {
    use std::time::Duration;

    use jiff::{SignedDuration, Span, SpanRelativeTo};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(
        value: &Option<Duration>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value
            .map(|value| {
                format!(
                    "{:#}",
                    SignedDuration::try_from(value).unwrap_or(SignedDuration::MAX)
                )
            })
            .serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Duration>, D::Error> {
        let Some(text) = Option::<String>::deserialize(from)? else {
            return Ok(None);
        };
        parse(&text).map(Some).ok_or_else(|| {
            de::Error::custom(format!(
                "{text:?} is not a duration of zero or more, such as \"30s\", \"20m\", \"2h\" or \"1d\""
            ))
        })
    }

    fn parse(text: &str) -> Option<Duration> {
        let span: Span = text.trim().parse().ok()?;
        span.to_duration(SpanRelativeTo::days_are_24_hours())
            .ok()?
            .try_into()
            .ok()
    }
}
