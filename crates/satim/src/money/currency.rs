use strum::{Display, VariantArray, VariantNames};

use crate::text::stable_names;

/// A currency that the gateway takes. As text it is `DZD`, `USD` or `EUR`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Currency {
    /// Algerian dinar.
    #[default]
    Dzd,
    /// United States dollar.
    Usd,
    /// Euro.
    Eur,
}

stable_names!(Currency, "currency");

impl Currency {
    /// The ISO 4217 number, as the gateway is sent it: `012` for the dinar.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Dzd => "012",
            Self::Usd => "840",
            Self::Eur => "978",
        }
    }

    /// The dinar loses its leading zero when the gateway writes it as a number.
    pub(crate) fn from_wire(code: &str) -> Option<Self> {
        let code = code.trim_start_matches('0');
        let matches = |currency: &Self| currency.code().trim_start_matches('0') == code;
        Self::ALL.iter().copied().find(matches)
    }
}
