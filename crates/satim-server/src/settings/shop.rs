//! `[shop]`: who the customer is paying.

use std::fmt;

use serde::{Deserialize, Deserializer, de::Error as _};
use url::Url;

use super::image::ShopLogo;

const MAX_LINE_CHARS: usize = 200;
const MAX_CONTACT_LINES: usize = 8;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shop {
    #[serde(deserialize_with = "name")]
    pub name: String,
    pub logo: Option<ShopLogo>,
    pub color: Color,
    #[serde(deserialize_with = "contact")]
    pub contact: Vec<String>,
    pub url: Option<Link>,
    pub terms_url: Option<Link>,
}

impl Shop {
    /// Why the logo that the pages show is not on PDF receipts, if it is not.
    pub(crate) fn logo_fault(&self) -> Option<&str> {
        Some(self.logo.as_ref()?.for_receipts.as_ref().err()?)
    }
}

fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    line(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn contact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "must be a text, or a list of lines")]
    enum Lines {
        Text(String),
        List(Vec<String>),
    }
    let text = match Lines::deserialize(deserializer)? {
        Lines::Text(text) => text,
        Lines::List(lines) => lines.join("\n"),
    };
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    if lines.len() > MAX_CONTACT_LINES {
        return Err(D::Error::custom(format!(
            "has more than {MAX_CONTACT_LINES} lines (MAX_CONTACT_LINES)"
        )));
    }
    lines
        .into_iter()
        .map(line)
        .collect::<Result<_, _>>()
        .map_err(D::Error::custom)
}

fn line(text: &str) -> Result<String, String> {
    let line = text.trim().replace(char::is_control, " ");
    if line.chars().count() > MAX_LINE_CHARS {
        return Err(format!(
            "is longer than {MAX_LINE_CHARS} characters (MAX_LINE_CHARS)"
        ));
    }
    Ok(line)
}

/// `#0b5c46`, or `#064` for short.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Color([u8; 3]);

impl Color {
    pub(crate) fn rgb(self) -> [u8; 3] {
        self.0
    }
}

impl Default for Color {
    fn default() -> Self {
        Self([0x0b, 0x5c, 0x46])
    }
}

impl TryFrom<String> for Color {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = match text.trim().trim_start_matches('#') {
            short if short.len() == 3 => short.chars().flat_map(|digit| [digit; 2]).collect(),
            long => long.to_owned(),
        };
        hex::FromHex::from_hex(digits)
            .map(Self)
            .map_err(|_| r##"must be a hexadecimal colour such as "#0b5c46""##)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}

/// A web page that customers are offered. No other scheme passes, so following it runs no script.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Link(pub String);

impl TryFrom<String> for Link {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(text.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(|url| Self(url.into()))
            .ok_or("must be a web address that begins with https:// or http://")
    }
}
