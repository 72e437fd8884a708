use strum::{Display, VariantArray, VariantNames};

use crate::text::stable_names;

/// The language of the payment page and of messages. As text it is `fr`, `ar` or `en`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[non_exhaustive]
pub enum Language {
    /// French.
    #[default]
    #[strum(serialize = "fr")]
    French,
    /// Arabic.
    #[strum(serialize = "ar")]
    Arabic,
    /// English.
    #[strum(serialize = "en")]
    English,
}

stable_names!(Language, "language");

impl Language {
    pub(crate) const fn to_wire(self) -> &'static str {
        match self {
            Self::French => "FR",
            Self::Arabic => "AR",
            Self::English => "EN",
        }
    }

    /// Chooses among translations, given in French, Arabic and English.
    pub(crate) const fn pick(self, [french, arabic, english]: [&'static str; 3]) -> &'static str {
        match self {
            Self::French => french,
            Self::Arabic => arabic,
            Self::English => english,
        }
    }
}
