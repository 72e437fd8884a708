use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Once;

thread_local! {
    static WRITTEN: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The warnings logged on this thread since `capture`.
pub(super) struct Warnings;

impl Warnings {
    /// The subscriber is global: with one for each test, `tracing` may cache that nobody listens to
    /// an event which another test's thread reaches first.
    pub(super) fn capture() -> Self {
        static INSTALL: Once = Once::new();
        let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN);
        INSTALL.call_once(|| subscriber.with_writer(|| Self).init());
        WRITTEN.take();
        Self
    }

    pub(super) fn count(&self, phrase: &str) -> usize {
        WRITTEN.with_borrow(|written| String::from_utf8_lossy(written).matches(phrase).count())
    }
}

impl Write for Warnings {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        WRITTEN.with_borrow_mut(|written| written.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
