//! An order, as one reading of the gateway shows it.

mod expected;
mod id;
mod message;
mod number;
mod refusal;
mod state;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use expected::Expected;
pub use id::OrderId;
pub use number::OrderNumber;
pub use refusal::RefusalCause;
pub use state::OrderState;

use crate::reply::{self, Reply};
use crate::{Balance, Currency, Endpoint, Error, ErrorKind, Outcome};

/// An order, as one reading of the gateway shows it.
///
/// Whether it is paid is a matter of [`state`](Self::state) alone: the gateway says "Success" of
/// an order that nobody has paid. `Debug` leaves out the card, its holder and the IP address.
///
/// ```
/// use satim::{Language, Order, OrderState, RefusalCause};
///
/// let order = Order::from_json(
///     r#"{"ErrorCode": "2", "OrderStatus": 6, "Amount": 250000, "params": {"respCode": "51"}}"#,
/// )?;
/// assert_eq!(order.state(), OrderState::Rejected);
/// assert_eq!(order.refusal(), Some(RefusalCause::InsufficientFunds));
/// assert!(order.message(Language::English).contains("balance"));
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone)]
pub struct Order(Arc<Fields>);

struct Fields {
    state: OrderState,
    raw_status: Option<i64>,
    action_code: Option<i64>,
    action_description: Option<String>,
    amount: Option<Balance>,
    remaining: Option<Balance>,
    refunded: Option<Balance>,
    currency_code: Option<String>,
    order_id: Option<OrderId>,
    order_number: Option<String>,
    description: Option<String>,
    approval_code: Option<String>,
    masked_card: Option<String>,
    card_expiry: Option<String>,
    cardholder: Option<String>,
    ip: Option<String>,
    params: BTreeMap<String, String>,
    reply: Arc<Reply>,
}

impl Order {
    /// Reads the body of a reply to an acknowledgement or a status call.
    ///
    /// # Errors
    ///
    /// Fails as the call itself would: if the body is not a JSON object of at most 1 MiB, or if it
    /// has an error code and neither an order status nor an action code.
    pub fn from_json(body: impl AsRef<[u8]>) -> Result<Self, Error> {
        let reply = Reply::parse(body.as_ref())?;
        reply.check(Endpoint::Status, None)?;
        Self::from_reply(Arc::new(reply))
    }

    pub(crate) fn from_reply(reply: Arc<Reply>) -> Result<Self, Error> {
        let money = |field| {
            reply
                .verbatim(field)
                .as_deref()
                .and_then(Balance::from_wire)
        };
        let raw_status = reply.code(reply::STATUS)?;
        // The status decides; a detail that cannot be read must not hide a paid order.
        let action_code = match reply.code(reply::ACTION_CODE) {
            Err(_) if raw_status.is_some() => None,
            read => read?,
        };
        let action_description = reply.text(&["/actionCodeDescription"]);
        let params = reply.pairs(&["/params", "/merchantOrderParams"]);
        let evidence = state::Evidence {
            status: raw_status,
            action_code,
            resp_code: params.get("respCode").map(String::as_str),
            has_error_signal: action_code.is_some()
                || reply.has(&["/params"])
                || reply
                    .code(reply::ERROR_CODE)
                    .is_ok_and(|code| code.unwrap_or(0) != 0),
            texts: [reply.text(reply::ERROR_MESSAGE), action_description.clone()],
        };
        Ok(Self(Arc::new(Fields {
            state: evidence.state(),
            raw_status,
            action_code,
            action_description,
            amount: money(&["/Amount", "/amount"]),
            remaining: money(&["/depositAmount", "/paymentAmountInfo/depositedAmount"]),
            refunded: money(&["/paymentAmountInfo/refundedAmount"]),
            currency_code: reply.text(&["/currency", "/Currency"]),
            order_id: reply
                .pairs(&["/attributes"])
                .get("mdOrder")
                .and_then(|id| id.parse().ok()),
            order_number: reply.text(&["/OrderNumber", "/orderNumber"]),
            description: reply
                .text(&["/Description", "/orderDescription"])
                .map(|text| crate::text::clean(&html_escape::decode_html_entities(&text))),
            approval_code: reply.text(&[
                "/approvalCode",
                "/cardAuthInfo/approvalCode",
                "/authorizationResponseId",
                "/cardAuthInfo/authorizationResponseId",
            ]),
            masked_card: reply.text(&[
                "/Pan",
                "/pan",
                "/cardAuthInfo/maskedPan",
                "/cardAuthInfo/pan",
            ]),
            card_expiry: reply.text(&["/expiration", "/cardAuthInfo/expiration"]),
            cardholder: reply.text(&["/cardholderName", "/cardAuthInfo/cardholderName"]),
            ip: reply.text(&["/Ip", "/ip"]),
            params,
            reply,
        })))
    }

    /// Any JSON object reads as a failed order. Only one with a code shows that the gateway sent it.
    pub(crate) fn explicit(self) -> Result<Self, Error> {
        let codes = [reply::STATUS, reply::ACTION_CODE, reply::ERROR_CODE];
        if codes.iter().any(|code| self.0.reply.has(code)) {
            return Ok(self);
        }
        Err(Error::unreadable("has no status and no error code"))
    }

    /// Where the order stands.
    pub fn state(&self) -> OrderState {
        self.0.state
    }

    /// Whether the reply's error code says that the call was carried out: it is 0, or 2, which a
    /// repeated acknowledgement gets. **An acknowledgement that shows money counts only then.**
    pub fn call_succeeded(&self) -> bool {
        matches!(self.error_code(), Some(0 | 2))
    }

    fn error_code(&self) -> Option<i64> {
        self.0.reply.code(reply::ERROR_CODE).ok().flatten()
    }

    /// Fails on an acknowledgement that shows money beside an error: the gateway may yet cancel it.
    pub(crate) fn acknowledged_if_paid(self) -> Result<Self, Error> {
        let shows_money = self.is_successful() || self.is_pre_authorized();
        match self.error_code() {
            Some(code) if shows_money && !self.call_succeeded() => {
                let message = format_args!(
                    "the order is paid, but the gateway may not have recorded the \
                     acknowledgement (code {code}): confirm it again"
                );
                let error = Error::new(ErrorKind::Gateway, Outcome::Unknown, message);
                Err(error.with_gateway_code(code, None))
            }
            _ => Ok(self),
        }
    }

    /// The gateway's own status number. Its documents disagree about 7 and above.
    pub fn raw_status(&self) -> Option<i64> {
        self.0.raw_status
    }

    /// What the order was registered for. `None` if the reply has no readable amount.
    pub fn amount(&self) -> Option<Balance> {
        self.0.amount
    }

    /// What is captured and not refunded. `None` means unknown, which is not the same as zero.
    pub fn remaining(&self) -> Option<Balance> {
        self.0.remaining
    }

    /// What has been refunded, in all. `None` if the reply does not tell, or contradicts itself.
    ///
    /// Unless the gateway states it, this is the amount less what remains, which also counts the
    /// part of a hold that was never captured.
    pub fn refunded(&self) -> Option<Balance> {
        let stated = self.0.refunded;
        if stated
            .zip(self.amount())
            .is_some_and(|(refunded, amount)| refunded > amount)
        {
            return None;
        }
        match self.state() {
            // Zero would contradict the status, and invite a second refund.
            OrderState::Refunded => stated
                .or_else(|| Some(self.amount()?.saturating_sub(self.remaining()?)))
                .filter(|refunded| *refunded != Balance::ZERO),
            _ if self.is_failed() || self.raw_status().is_none() => stated,
            _ => stated.or(Some(Balance::ZERO)),
        }
    }

    /// The currency, if the reply names one that this crate knows.
    pub fn currency(&self) -> Option<Currency> {
        self.currency_code().and_then(Currency::from_wire)
    }

    /// The currency's number as the gateway wrote it, such as `012`.
    pub fn currency_code(&self) -> Option<&str> {
        self.0.currency_code.as_deref()
    }

    /// The gateway's id for the order. Only the extended status reports it.
    pub fn order_id(&self) -> Option<&OrderId> {
        self.0.order_id.as_ref()
    }

    /// The merchant's number. It is plain text: other software registers longer ones than ours.
    pub fn order_number(&self) -> Option<&str> {
        self.0.order_number.as_deref()
    }

    /// The description given at registration, as plain text: escape it before it goes in a page.
    pub fn description(&self) -> Option<&str> {
        self.0.description.as_deref()
    }

    /// The issuer's approval code, which a receipt must show. It may start with a zero.
    pub fn approval_code(&self) -> Option<&str> {
        self.0.approval_code.as_deref()
    }

    /// The card's number with its middle hidden by the gateway.
    pub fn masked_card(&self) -> Option<&str> {
        self.0.masked_card.as_deref()
    }

    /// The card's expiry, as `YYYYMM`.
    pub fn card_expiry(&self) -> Option<&str> {
        self.0.card_expiry.as_deref()
    }

    /// The name that the customer typed on the payment page.
    pub fn cardholder(&self) -> Option<&str> {
        self.0.cardholder.as_deref()
    }

    /// The customer's IP address, as the gateway saw it.
    pub fn ip(&self) -> Option<&str> {
        self.0.ip.as_deref()
    }

    /// The issuer's response code: `00` is approved. Prefer [`refusal`](Self::refusal).
    pub fn resp_code(&self) -> Option<&str> {
        self.0.params.get("respCode").map(String::as_str)
    }

    /// The platform's result code. Its values change between versions of the platform.
    pub fn action_code(&self) -> Option<i64> {
        self.0.action_code
    }

    /// One of the [`user_fields`](Self::user_fields), such as `udf1`.
    pub fn user_field(&self, name: &str) -> Option<&str> {
        self.user_fields()
            .find(|(found, _)| *found == name)
            .map(|(_, value)| value)
    }

    /// The fields stored with the order, by name. The platform adds some of its own.
    pub fn user_fields(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self
            .0
            .params
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        pairs.filter(|(name, _)| {
            !matches!(*name, "respCode" | "respCode_desc" | "force_terminal_id")
        })
    }

    /// The reply as it came. It may name the card holder, so keep it out of logs.
    pub fn raw_body(&self) -> &str {
        self.0.reply.body()
    }
}

impl fmt::Debug for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Order")
            .field("state", &self.state())
            .field("raw_status", &self.raw_status())
            .field("order_number", &self.order_number())
            .field("amount", &self.amount())
            .field("remaining", &self.remaining())
            .field("currency_code", &self.currency_code())
            .field("resp_code", &self.resp_code())
            .field("action_code", &self.action_code())
            .finish_non_exhaustive()
    }
}
