use crate::text::stable_names;

/// The language of the payment page and of messages. As text it is `fr`, `ar` or `en`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// French.
    #[default]
    French,
    /// Arabic.
    Arabic,
    /// English.
    English,
}

stable_names!(Language, "language", { French => "fr", Arabic => "ar", English => "en" });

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
