use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(30);
const LINES_PER_WINDOW: u32 = 5;

/// Keeps an outage from flooding the log.
#[derive(Debug, Default)]
pub(crate) struct Throttle(Mutex<Window>);

#[derive(Debug, Default)]
struct Window {
    opened: Option<Instant>,
    lines: u32,
    suppressed: u64,
}

impl Throttle {
    /// If a line may be logged now, gives the number held back since the last one.
    pub(crate) fn admit(&self) -> Option<u64> {
        let mut window = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if window
            .opened
            .is_none_or(|opened| opened.elapsed() >= WINDOW)
        {
            (window.opened, window.lines) = (Some(Instant::now()), 0);
        }
        if window.lines == LINES_PER_WINDOW {
            window.suppressed += 1;
            return None;
        }
        window.lines += 1;
        Some(std::mem::take(&mut window.suppressed))
    }
}

/// A warning, or a debug line while the throttle is shut.
macro_rules! throttled_warn {
    ($throttle:expr, $($fields:tt)*) => {
        match $throttle.admit() {
            Some(0) => tracing::warn!($($fields)*),
            Some(suppressed) => tracing::warn!(suppressed, $($fields)*),
            None => tracing::debug!($($fields)*),
        }
    };
}
pub(crate) use throttled_warn;
