//! `return_schemes`: the mobile apps that a payment's return URLs may open.

use satim_payments::internal::return_scheme;
use serde::Deserialize;
use toml::Value;

const MAX_SCHEMES: usize = 20;

/// A list, or one text with spaces or commas between the schemes, as the console's form sends.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct ReturnSchemes(pub Vec<String>);

impl TryFrom<Value> for ReturnSchemes {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let typed = match &value {
            Value::Array(list) => list.iter().map(Value::as_str).collect(),
            Value::String(text) => {
                let words = text.split(|it: char| it.is_whitespace() || ",;،".contains(it));
                Some(Vec::from_iter(words.filter(|it| !it.is_empty())))
            }
            _ => None,
        };
        let typed = typed.filter(|it| it.len() <= MAX_SCHEMES);
        let typed = typed.ok_or_else(|| {
            format!("must be a list of at most {MAX_SCHEMES} schemes, such as [\"myshop\"]")
        })?;
        let checked = typed.into_iter().map(return_scheme::checked);
        checked.collect::<Result<_, _>>().map(Self)
    }
}
