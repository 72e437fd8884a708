//! Text that comes from outside, and values that travel as text.

/// The most characters of outside text that an error repeats.
const MAX_QUOTED_CHARS: usize = 200;

/// Drops what could forge a log line or reorder a sentence. French and Arabic stay intact.
pub(crate) fn clean(text: &str) -> String {
    let kept = text.chars().filter(|&c| {
        let separator = matches!(c, '\u{2028}' | '\u{2029}');
        let bidi_override = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        !(c.is_control() || separator || bidi_override)
    });
    kept.collect::<String>().trim().to_owned()
}

/// Drops the white space that copying leaves around a value, and the mark that Notepad puts first.
pub(crate) fn unpad(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}')
}

/// Outside text as an error may repeat it: clean and short.
pub(crate) fn quote(text: &str) -> String {
    clean(text).chars().take(MAX_QUOTED_CHARS).collect()
}

/// Serialises a type with `Display` and reads it back with `FromStr`, so that serde cannot build
/// a value that the parser would refuse.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;

/// Offers an enum's names, which strum derives, without strum's traits, and with our own error.
macro_rules! stable_names {
    ($type:ident, $field:literal) => {
        impl $type {
            /// Every value that this version knows.
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The stable name, which `Display`, `FromStr` and serde also use.
            pub const fn as_str(self) -> &'static str {
                <Self as strum::VariantNames>::VARIANTS[self as usize]
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let is_named = |value: &Self| value.as_str().eq_ignore_ascii_case(text.trim());
                Self::ALL.iter().copied().find(is_named).ok_or_else(|| {
                    let names = <Self as strum::VariantNames>::VARIANTS.join(", ");
                    $crate::Error::invalid($field, format_args!("must be one of {names}"))
                })
            }
        }

        $crate::text::serde_as_text!($type);
    };
}
pub(crate) use stable_names;
