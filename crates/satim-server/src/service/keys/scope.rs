use serde::Serialize;
use utoipa::ToSchema;

/// One kind of thing that an API key may do. No scope includes another.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Scope {
    Read,
    Payments,
    Refunds,
    Webhooks,
    Metrics,
}

impl Scope {
    pub(crate) const ALL: [Self; 5] = [
        Self::Read,
        Self::Payments,
        Self::Refunds,
        Self::Webhooks,
        Self::Metrics,
    ];

    pub(crate) fn join(scopes: &[Self], separator: &str) -> String {
        Vec::from_iter(scopes.iter().map(Self::to_string)).join(separator)
    }
}
