use serde::{Deserialize, Serialize};

/// A language of the card page and of the gateway's messages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Language {
    #[default]
    French,
    Arabic,
    English,
}

impl Language {
    pub(crate) const ALL: [Self; 3] = [Self::French, Self::Arabic, Self::English];

    pub(crate) fn parse(code: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|language| language.code().eq_ignore_ascii_case(code))
    }

    pub(crate) fn code(self) -> &'static str {
        self.pick(["fr", "ar", "en"])
    }

    pub(crate) fn pick<T>(self, [french, arabic, english]: [T; 3]) -> T {
        match self {
            Self::French => french,
            Self::Arabic => arabic,
            Self::English => english,
        }
    }
}
