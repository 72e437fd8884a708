use crate::limits::check_id;
use crate::{Error, Result};

/// Which types of event are wanted. A pattern is a type, `*`, or a prefix such as `payment.*`.
#[derive(Clone, Debug)]
pub(crate) struct Filter(Vec<String>);

impl Filter {
    pub(crate) fn everything() -> Self {
        Self(vec!["*".to_owned()])
    }

    pub(crate) fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let patterns: Vec<_> = patterns
            .into_iter()
            .map(|pattern| pattern.as_ref().trim().to_owned())
            .collect();
        if patterns.is_empty() {
            return Err(Error::invalid(
                "the list of event types is empty; \"*\" means all",
            ));
        }
        for pattern in &patterns {
            check_id("event pattern", pattern)?;
            if pattern != "*"
                && pattern
                    .strip_suffix(".*")
                    .unwrap_or(pattern)
                    .contains(['*', ','])
            {
                return Err(Error::invalid(format_args!(
                    "the event pattern {pattern:?} must be one type, \"*\", or a prefix such as \"payment.*\""
                )));
            }
        }
        Ok(Self(patterns))
    }

    pub(super) fn patterns(&self) -> &[String] {
        &self.0
    }

    pub(crate) fn matches(&self, event_type: &str) -> bool {
        self.0.iter().any(|pattern| covers(pattern, event_type))
    }

    /// Whether it matches any type that `other` matches, once that has gained `prefix`.
    pub(crate) fn overlaps(&self, prefix: &str, other: &Self) -> bool {
        let mut theirs = other.0.iter().map(|pattern| format!("{prefix}.{pattern}"));
        theirs.any(|theirs| {
            self.0
                .iter()
                .any(|ours| covers(ours, &theirs) || covers(&theirs, ours))
        })
    }
}

fn covers(pattern: &str, event_type: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(prefix) => event_type.starts_with(prefix),
        None => pattern == event_type,
    }
}
