/// Offers an enum's names, which strum derives, without strum's traits, and with our own error.
macro_rules! stable_names {
    ($vis:vis $type:ident, $field:literal) => {
        impl $type {
            /// Every value there is in this release.
            $vis const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The name that JSON and the database use.
            $vis fn as_str(self) -> &'static str {
                <Self as strum::VariantNames>::VARIANTS[self as usize]
            }
        }

        impl std::str::FromStr for $type {
            type Err = crate::Error;

            fn from_str(text: &str) -> Result<Self, crate::Error> {
                let found = Self::ALL.iter().find(|value| value.as_str() == text);
                found.copied().ok_or_else(|| {
                    let names = <Self as strum::VariantNames>::VARIANTS.join(", ");
                    crate::Error::invalid($field, format!("must be one of: {names}"))
                })
            }
        }
    };
}

pub(crate) use stable_names;
