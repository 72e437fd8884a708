use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::Database;

/// At most one value of each type.
#[derive(Default)]
pub(super) struct Shared(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Database {
    /// The one `T` of all the apps on these connections, made at the first call.
    ///
    /// It lives as long as they do, so it must not hold a `Database`.
    #[doc(hidden)]
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut values = self.shared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = values.iter().find_map(|it| Arc::clone(it).downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::<T>::default();
            values.push(value.clone());
            value
        })
    }
}
