use std::sync::{Arc, OnceLock};

/// A value that is made when it is first needed. Making it may fail, and is then tried again.
pub(crate) struct Once<T>(OnceLock<Arc<T>>);

impl<T> Once<T> {
    pub(super) fn new() -> Self {
        Self(OnceLock::new())
    }

    pub(crate) fn get_or_make(
        &self,
        make: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<Arc<T>> {
        if let Some(made) = self.0.get() {
            return Ok(Arc::clone(made));
        }
        let made = Arc::new(make()?);
        Ok(Arc::clone(self.0.get_or_init(|| made)))
    }
}
