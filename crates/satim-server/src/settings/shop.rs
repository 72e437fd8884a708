//! `[shop]`: who the customer is paying.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shop {
    pub name: String,
}
