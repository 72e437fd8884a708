use serde::Serialize;

pub(super) const DEFAULT_PAGE_SIZE: usize = 50;

/// One page of a list.
#[derive(Serialize)]
pub(super) struct List<T> {
    pub data: Vec<T>,
    pub next_cursor: Option<String>,
}
