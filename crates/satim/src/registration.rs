//! What an order is created from, and what comes back.

mod reference;
mod registered;
mod user_fields;

use std::ops::RangeInclusive;
use std::time::Duration;

pub use registered::{FormUrl, RegisteredOrder};
use user_fields::UserFields;

use crate::client::REQUEST_ID_FIELD;
use crate::{Amount, Currency, Error, Language, OrderNumber, ReturnUrl};

/// The least that an order can be registered for.
pub(crate) const MIN_CENTIMES: u64 = 5000;
const MAX_DESCRIPTION_CHARS: usize = 512;
const MAX_REQUEST_ID_CHARS: usize = 128;
const SESSION_TIMEOUTS: RangeInclusive<Duration> =
    Duration::from_secs(600)..=Duration::from_secs(86_400);

/// An order to create. Each setter checks its value and returns a changed copy, so one
/// registration can be the base of many (A2).
///
/// ```
/// use satim::{Amount, Language, Registration};
///
/// let registration = Registration::new(Amount::from_dinars(1500)?, "https://shop.dz/return".parse()?)
///     .order_number("A1042".parse()?)
///     .language(Language::Arabic)
///     .description("Two books")?;
/// # Ok::<(), satim::Error>(())
/// ```
///
/// There is none without a return URL:
///
/// ```compile_fail,E0061
/// let registration = satim::Registration::new(satim::Amount::MAX);
/// ```
///
/// Nor without an [`Amount`], which a bare number is not:
///
/// ```compile_fail,E0308
/// let url = satim::ReturnUrl::public("https://shop.dz/return").unwrap();
/// let registration = satim::Registration::new(1500, url);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Registration {
    pub(crate) amount: Amount,
    pub(crate) order_number: Option<OrderNumber>,
    pub(crate) language: Option<Language>,
    currency: Currency,
    return_url: ReturnUrl,
    fail_url: Option<ReturnUrl>,
    callback_url: Option<ReturnUrl>,
    description: Option<String>,
    session_timeout: Option<Duration>,
    request_id: Option<String>,
    user_fields: UserFields,
}

impl Registration {
    /// An order for `amount` dinars, whose customer comes back to `return_url`.
    pub fn new(amount: Amount, return_url: ReturnUrl) -> Self {
        Self {
            amount,
            order_number: None,
            language: None,
            currency: Currency::default(),
            return_url,
            fail_url: None,
            callback_url: None,
            description: None,
            session_timeout: None,
            request_id: None,
            user_fields: UserFields::default(),
        }
    }

    /// The shop's number for the order. By default each registration draws a random one.
    pub fn order_number(&self, order_number: OrderNumber) -> Self {
        Self {
            order_number: Some(order_number),
            ..self.clone()
        }
    }

    /// Another currency than the dinar.
    pub fn currency(&self, currency: Currency) -> Self {
        Self {
            currency,
            ..self.clone()
        }
    }

    /// The language of the payment page, if it is not the client's.
    pub fn language(&self, language: Language) -> Self {
        Self {
            language: Some(language),
            ..self.clone()
        }
    }

    /// Where the customer goes without having paid. By default it is the return URL.
    pub fn fail_url(&self, url: ReturnUrl) -> Self {
        Self {
            fail_url: Some(url),
            ..self.clone()
        }
    }

    /// Where the gateway may send callbacks about this order.
    pub fn callback_url(&self, url: ReturnUrl) -> Self {
        Self {
            callback_url: Some(url),
            ..self.clone()
        }
    }

    /// What the payment page says is being bought. A blank one is left out.
    ///
    /// # Errors
    ///
    /// Fails over 512 characters, and on `<`, `>` or a control character.
    pub fn description(&self, description: impl AsRef<str>) -> Result<Self, Error> {
        let description = plain_text("description", description.as_ref(), MAX_DESCRIPTION_CHARS)?;
        Ok(Self {
            description: Some(description).filter(|text| !text.is_empty()),
            ..self.clone()
        })
    }

    /// How long the customer has to pay, in whole seconds.
    ///
    /// # Errors
    ///
    /// Fails under 10 minutes and over 24 hours.
    pub fn session_timeout(&self, timeout: Duration) -> Result<Self, Error> {
        if !SESSION_TIMEOUTS.contains(&timeout) {
            return Err(Error::invalid(
                "session_timeout",
                "must be from 600 to 86400 seconds",
            ));
        }
        Ok(Self {
            session_timeout: Some(timeout),
            ..self.clone()
        })
    }

    /// A key by which the gateway may recognise this registration, which is then retried.
    ///
    /// If you may register it again yourself, also set the [`order_number`](Self::order_number), or
    /// use [`safe_register`](crate::Client::safe_register). Otherwise each call draws a number, and
    /// a gateway that knows the key gives back the first order, which has another.
    ///
    /// # Errors
    ///
    /// Fails unless it is 1 to 128 ASCII letters, digits, `_` or `-`.
    pub fn external_request_id(&self, id: impl AsRef<str>) -> Result<Self, Error> {
        let id = identifier("external_request_id", id.as_ref(), MAX_REQUEST_ID_CHARS)?;
        Ok(Self {
            request_id: Some(id),
            ..self.clone()
        })
    }

    /// A value stored with the order, such as `udf1` to `udf5` or `fundingTypeIndicator`. The
    /// gateway requires `udf1`, which is the order number by default.
    ///
    /// # Errors
    ///
    /// Fails on `force_terminal_id` (A4); on a name that is not 1 to 64 ASCII letters, digits, `_`
    /// or `-`; on a value that is blank, is over 20 characters, or has `<`, `>` or a control
    /// character; and on a `fundingTypeIndicator` other than `CP` or `698`.
    pub fn user_field(&self, name: &str, value: impl AsRef<str>) -> Result<Self, Error> {
        let mut changed = self.clone();
        changed.user_fields.set(name, value.as_ref())?;
        Ok(changed)
    }

    pub(crate) fn form(
        &self,
        number: &OrderNumber,
        terminal_id: &str,
    ) -> Result<Vec<(&'static str, String)>, Error> {
        let fields = [
            ("orderNumber", Some(number.to_string())),
            ("amount", Some(self.amount.centimes().to_string())),
            ("currency", Some(self.currency.code().to_owned())),
            ("returnUrl", Some(self.return_url.to_string())),
            (
                "failUrl",
                Some(
                    self.fail_url
                        .as_ref()
                        .unwrap_or(&self.return_url)
                        .to_string(),
                ),
            ),
            (
                "jsonParams",
                Some(self.user_fields.to_json(number, terminal_id)?),
            ),
            ("description", self.description.clone()),
            (
                "sessionTimeoutSecs",
                self.session_timeout
                    .map(|timeout| timeout.as_secs().to_string()),
            ),
            (
                "dynamicCallbackUrl",
                self.callback_url.as_ref().map(ReturnUrl::to_string),
            ),
            (REQUEST_ID_FIELD, self.request_id.clone()),
        ];
        Ok(fields
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect())
    }
}

/// Text that the gateway shows on its pages.
fn plain_text(field: &'static str, text: &str, max_chars: usize) -> Result<String, Error> {
    let text = text.trim();
    if text.chars().nth(max_chars).is_some() {
        return Err(Error::invalid(
            field,
            format_args!("must be at most {max_chars} characters"),
        ));
    }
    if text.contains(['<', '>']) || text.contains(char::is_control) {
        return Err(Error::invalid(
            field,
            "must be one line, with no <, > or control character",
        ));
    }
    Ok(text.to_owned())
}

fn identifier(field: &'static str, text: &str, max_chars: usize) -> Result<String, Error> {
    let text = text.trim();
    let allowed = |b: u8| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-');
    if !(1..=max_chars).contains(&text.len()) || !text.bytes().all(allowed) {
        return Err(Error::invalid(
            field,
            format_args!("must be 1 to {max_chars} ASCII letters, digits, _ or -"),
        ));
    }
    Ok(text.to_owned())
}
