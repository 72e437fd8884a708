use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::clock::optional_duration;

/// What nobody knows about the real gateway. A sound client works with every setting.
///
/// ```
/// use satim_simulator::{Access, Simulator};
///
/// let gateway = Simulator::builder().without_socket();
/// gateway.switch(|switches| switches.undocumented_endpoints = Access::Denied);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Switches {
    /// How codes and amounts are written in replies.
    pub numbers: NumberStyle,
    /// Whether a repeated `externalRequestId` gives the first order back. Default: no.
    pub honour_external_request_id: bool,
    /// Whether a refund is refused when its `expectedDepositedAmount` is not what remains.
    /// Default: no.
    #[serde(default)]
    pub honour_expected_deposited_amount: bool,
    /// Whether an acknowledgement made before the payment counts. Default: no.
    pub early_acknowledgement_counts: bool,
    /// How long a payment may wait for its acknowledgement before it is reversed; `None` is for
    /// ever. Read when the customer pays. Default: 20 minutes, which is a guess.
    #[serde(with = "optional_duration")]
    pub reverse_unacknowledged_after: Option<Duration>,
    /// What the endpoints other than register, acknowledge and refund answer.
    pub undocumented_endpoints: Access,
    /// Whether the extended status finds an order by its number, and not only by its id.
    /// Default: yes.
    #[serde(default = "yes")]
    pub status_by_order_number: bool,
    /// Whether the terminal may use `decline.do`, when it may use the other endpoints. Default: yes.
    #[serde(default = "yes")]
    pub decline_allowed: bool,
    /// Whether a card page still takes a card after `decline.do`. Default: no.
    #[serde(default)]
    pub declined_order_stays_payable: bool,
    /// Whether a card page takes another card after it has refused one. Default: yes.
    #[serde(default = "yes")]
    pub refused_order_stays_payable: bool,
    /// Whether a registration must keep every rule of SATIM's portal: a currency, a language, the
    /// right terminal, `udf1`, and the stated lengths. Default: no.
    pub strict_fields: bool,
    /// Whether a registration with centimes is refused. Default: no.
    pub whole_dinars_only: bool,
    /// Whether the extended status has `paymentAmountInfo`, as at other banks. Default: no.
    pub extended_totals: bool,
    /// What becomes of each new callback.
    pub callbacks: CallbackMode,
    /// Where callbacks go for an order with no `dynamicCallbackUrl`. Default: nowhere.
    pub callback_url: Option<Url>,
    /// The HMAC key of callbacks; `None` leaves them unsigned.
    /// Default: [`CALLBACK_SECRET`](crate::CALLBACK_SECRET).
    pub callback_secret: Option<String>,
    /// Whether callbacks are form POSTs rather than GETs. Default: no.
    pub post_callbacks: bool,
    /// Whether callbacks may go to a host other than loopback. Default: no, so that a test with a
    /// made-up or a production URL calls nobody.
    pub remote_callbacks: bool,
}

fn yes() -> bool {
    true
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            numbers: NumberStyle::AsCaptured,
            honour_external_request_id: false,
            honour_expected_deposited_amount: false,
            early_acknowledgement_counts: false,
            reverse_unacknowledged_after: Some(Duration::from_mins(20)),
            undocumented_endpoints: Access::Allowed,
            status_by_order_number: true,
            decline_allowed: true,
            declined_order_stays_payable: false,
            refused_order_stays_payable: true,
            strict_fields: false,
            whole_dinars_only: false,
            extended_totals: false,
            callbacks: CallbackMode::Send,
            callback_url: None,
            callback_secret: Some(crate::CALLBACK_SECRET.to_owned()),
            post_callbacks: false,
            remote_callbacks: false,
        }
    }
}

/// How codes and amounts are written in replies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NumberStyle {
    /// The mix seen in published replies. The default.
    AsCaptured,
    /// All as JSON numbers, so the currency `"012"` is `12`.
    Numbers,
    /// All as strings.
    Strings,
}

/// Whether the terminal may use an endpoint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    /// It works. The default.
    Allowed,
    /// Error code 5, "Access denied".
    Denied,
    /// HTTP 404.
    Absent,
}

/// What becomes of each new callback.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallbackMode {
    /// It is sent. The default.
    Send,
    /// It is recorded, and not sent.
    Drop,
    /// It is sent twice.
    Repeat,
    /// It is kept back until the order's next one has been sent.
    Reorder,
}
