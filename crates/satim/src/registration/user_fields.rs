//! The gateway's `jsonParams`.

use std::collections::BTreeMap;

use super::{identifier, plain_text};
use crate::{Error, OrderNumber};

const TERMINAL: &str = "force_terminal_id";
const MAX_NAME_CHARS: usize = 64;
const MAX_VALUE_CHARS: usize = 20;
const MAX_JSON_CHARS: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct UserFields(BTreeMap<String, String>);

impl UserFields {
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let name = identifier("user_field_name", name, MAX_NAME_CHARS)?;
        if name.eq_ignore_ascii_case(TERMINAL) {
            return Err(Error::invalid(
                "user_field_name",
                "must not be force_terminal_id, which the credentials set",
            ));
        }
        let value = plain_text("user_field", value, MAX_VALUE_CHARS)?;
        if value.is_empty() {
            return Err(Error::invalid("user_field", "must not be empty"));
        }
        if name == "fundingTypeIndicator" && !matches!(value.as_str(), "CP" | "698") {
            return Err(Error::invalid(
                "user_field",
                "fundingTypeIndicator must be CP or 698",
            ));
        }
        self.0.insert(name, value);
        Ok(())
    }

    pub(super) fn to_json(&self, number: &OrderNumber, terminal_id: &str) -> Result<String, Error> {
        let given = self
            .0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        // The later of two wins: the caller's `udf1` over ours, our terminal over anything (A4).
        let fields = [("udf1", number.as_str())]
            .into_iter()
            .chain(given)
            .chain([(TERMINAL, terminal_id)]);
        let json = fields.collect::<serde_json::Value>().to_string();
        if json.chars().count() > MAX_JSON_CHARS {
            let problem = format_args!(
                "must come to at most {MAX_JSON_CHARS} characters of JSON, with the terminal id"
            );
            return Err(Error::invalid("user_fields", problem));
        }
        Ok(json)
    }
}
