use strum::{Display, VariantArray, VariantNames};

use crate::text::stable_names;

/// Which of SATIM's platforms to talk to. As text it is `test` or `live`.
///
/// There is no default: test credentials on the live host fail in ways that are hard to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Environment {
    /// The certification platform. No money moves.
    Test,
    /// Production.
    Live,
}

stable_names!(Environment, "environment");

impl Environment {
    /// Where the platform's API is, unless the client is given another base URL.
    pub const fn base_url(self) -> &'static str {
        match self {
            Self::Test => "https://test2.satim.dz/payment/rest",
            Self::Live => "https://cib.satim.dz/payment/rest",
        }
    }
}
