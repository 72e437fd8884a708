use http::HeaderMap;

/// The names of the three headers of Standard Webhooks.
#[derive(Clone, Copy)]
pub(crate) struct HeaderNames {
    pub(crate) id: &'static str,
    pub(crate) timestamp: &'static str,
    pub(crate) signature: &'static str,
}

impl HeaderNames {
    pub(crate) const STANDARD: Self = Self {
        id: "webhook-id",
        timestamp: "webhook-timestamp",
        signature: "webhook-signature",
    };
    const SVIX: Self = Self {
        id: "svix-id",
        timestamp: "svix-timestamp",
        signature: "svix-signature",
    };

    /// The set that a request uses. The two are never mixed: an event must be stored under the id
    /// that was signed, or a copy with another id beside it would pass for a new event.
    pub(crate) fn of(headers: &HeaderMap) -> Self {
        let present = |names: Self| {
            let all = [names.id, names.timestamp, names.signature].into_iter();
            all.filter(|name| headers.contains_key(*name)).count()
        };
        if present(Self::SVIX) > present(Self::STANDARD) {
            Self::SVIX
        } else {
            Self::STANDARD
        }
    }
}
