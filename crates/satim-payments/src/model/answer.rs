use serde::{Deserialize, Serialize};

/// What a payer wrote in one of a link's fields. No event carries it (B4).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Answer {
    /// The field's label, as the payer saw it.
    pub label: String,
    /// What the payer wrote.
    pub value: String,
}

impl Answer {
    /// An answer to the field with this label.
    pub fn new(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            value: value.into(),
        }
    }
}
