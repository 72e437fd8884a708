use satim::{Balance, Currency, Language, Order, OrderState, RefusalCause};

use super::Evidence;

/// What we keep of a gateway's reply. The holder, the card and the IP address stay behind.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    /// Whether it is the reply to an acknowledgement that the gateway carried out (P4).
    pub acknowledged: bool,
    pub state: OrderState,
    pub raw_status: Option<i64>,
    pub amount: Option<Balance>,
    pub remaining: Option<Balance>,
    /// `DZD`, `USD` or `EUR`, or else the gateway's own code.
    pub currency: Option<String>,
    pub order_number: Option<String>,
    pub refusal: Option<RefusalCause>,
    pub message: String,
    pub approval_code: Option<String>,
}

/// A longer value is no currency, order number or approval code, and is cut before it is stored.
const MAX_CODE_CHARS: usize = 64;

impl Reading {
    pub(crate) fn of(order: &Order, language: Language, from_acknowledgement: bool) -> Self {
        let code = |text: &str| {
            let printable = text.chars().filter(|character| !character.is_control());
            printable.take(MAX_CODE_CHARS).collect()
        };
        let currency = order.currency().map(Currency::as_str);
        Self {
            acknowledged: from_acknowledgement && order.call_succeeded(),
            state: order.state(),
            raw_status: order.raw_status(),
            amount: order.amount(),
            remaining: order.remaining(),
            currency: currency.or(order.currency_code()).map(code),
            order_number: order.order_number().map(code),
            refusal: order.refusal(),
            message: order.message(language).to_string(),
            approval_code: order.approval_code().map(code),
        }
    }

    pub(crate) fn evidence(&self) -> Evidence {
        Evidence {
            status: self.raw_status,
            amount: self.amount,
            remaining: self.remaining,
            currency: self.currency.clone(),
            order_number: self.order_number.clone(),
        }
    }
}
