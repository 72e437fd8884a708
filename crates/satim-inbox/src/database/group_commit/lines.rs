use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::{Error, Result};

/// The most writes of one app that may wait. Past it, they are refused at once.
const MAX_WAITING: usize = 4096;
/// The same for all apps together, so that several floods do not take several times the memory.
const MAX_WAITING_IN_ALL: usize = 2 * MAX_WAITING;
/// An app has this many places whatever the others do.
const ASSURED_PLACES: usize = 128;

/// What waits to be written: a line for each app, and the lines take turns.
pub(super) struct Lines<T> {
    /// None is empty.
    by_app: HashMap<Arc<str>, VecDeque<T>>,
    /// Each of those apps, once.
    turns: VecDeque<Arc<str>>,
    total: usize,
}

impl<T> Lines<T> {
    /// Fails if `app` has no place left.
    pub(super) fn check_room(&self, app: &str) -> Result<()> {
        let waiting = self.by_app.get(app).map_or(0, VecDeque::len);
        let (limit, name) = if waiting >= MAX_WAITING {
            (MAX_WAITING, "MAX_WAITING")
        } else if waiting >= ASSURED_PLACES && self.total >= MAX_WAITING_IN_ALL {
            (MAX_WAITING_IN_ALL, "MAX_WAITING_IN_ALL")
        } else {
            return Ok(());
        };
        let message = format!("{limit} writes are waiting already ({name})");
        Err(Error::outage(message))
    }

    pub(super) fn push(&mut self, app: Arc<str>, item: T) {
        let line = self.by_app.entry(app).or_insert_with_key(|app| {
            self.turns.push_back(Arc::clone(app));
            VecDeque::new()
        });
        line.push_back(item);
        self.total += 1;
    }

    /// The oldest item of the app whose turn it is.
    pub(super) fn pop(&mut self) -> Option<T> {
        let app = self.turns.pop_front()?;
        let line = self.by_app.get_mut(&app)?;
        let item = line.pop_front()?;
        self.total -= 1;
        if line.is_empty() {
            self.by_app.remove(&app);
        } else {
            self.turns.push_back(app);
        }
        Some(item)
    }

    /// Takes from the front of each line, for as long as `is_taken` holds.
    pub(super) fn take_oldest(&mut self, is_taken: impl Fn(&T) -> bool) -> Vec<T> {
        let mut taken = Vec::new();
        self.by_app.retain(|_, line| {
            let count = line.partition_point(&is_taken);
            taken.extend(line.drain(..count));
            !line.is_empty()
        });
        self.turns.retain(|app| self.by_app.contains_key(app));
        self.total -= taken.len();
        taken
    }
}

impl<T> Default for Lines<T> {
    fn default() -> Self {
        Self {
            by_app: HashMap::new(),
            turns: VecDeque::new(),
            total: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives how many were let in.
    fn flood(lines: &mut Lines<usize>, app: &str) -> usize {
        let mut count = 0;
        while lines.check_room(app).is_ok() {
            lines.push(app.into(), count);
            count += 1;
        }
        count
    }

    #[test]
    fn floods_leave_every_other_app_its_places() {
        let mut lines = Lines::default();
        let let_in = ["a", "b", "c", "d"].map(|app| flood(&mut lines, app));
        assert_eq!(
            let_in,
            [MAX_WAITING, MAX_WAITING, ASSURED_PLACES, ASSURED_PLACES]
        );
        assert!(lines.check_room("a").unwrap_err().is_outage());

        lines.take_oldest(|_| true);
        assert_eq!(lines.pop(), None);
        assert_eq!(flood(&mut lines, "d"), MAX_WAITING);
    }

    #[test]
    fn apps_take_turns_and_each_keeps_its_order() {
        let mut lines = Lines::default();
        for item in ["a1", "a2", "a3", "a4", "b2", "b3", "c1"] {
            lines.push(item[..1].into(), item);
        }
        assert_eq!(lines.take_oldest(|item| item.ends_with('1')).len(), 2);
        let order = Vec::from_iter(std::iter::from_fn(|| lines.pop()));
        assert_eq!(order, ["a2", "b2", "a3", "b3", "a4"]);
    }
}
