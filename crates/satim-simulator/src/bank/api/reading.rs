//! The three shapes in which the gateway describes an order.

use serde_json::{Value, json};

use crate::bank::language::Language;
use crate::bank::ledger::Entry;
use crate::bank::outcome::Outcome;
use crate::{Status, TERMINAL_ID};

/// The simulator keeps nothing about whoever uses its page.
const HOLDER: &str = "CLIENT SIMULATEUR";
const CUSTOMER_IP: &str = "203.0.113.7";

/// The reply to an acknowledgement or a status call. A refusal by the bank has an error code too.
pub(super) fn status(entry: &Entry) -> Value {
    let order = entry.reported();
    let standing = order.standing;
    let codes = standing.outcome.codes();
    let (error_code, error_message) = match standing.status {
        Status::Declined => ("2", "Payment is declined"),
        _ => ("0", "Success"),
    };
    let mut reply = json!({
        "ErrorCode": error_code,
        "ErrorMessage": error_message,
        "OrderStatus": order.status,
        "OrderNumber": order.number,
        "Amount": order.amount,
        "currency": order.currency,
        "actionCode": codes.action,
        "actionCodeDescription": standing.outcome.action_description(),
        "Pan": standing.card.map(|card| card.masked()).unwrap_or_default(),
    });
    if order.has_totals {
        reply["depositAmount"] = standing.remaining().into();
    }
    if !entry.terms.description.is_empty() {
        reply["Description"] = description(entry);
    }
    let Some(card) = standing.card else {
        return reply;
    };
    if !standing.outcome.precedes_authentication() {
        reply["expiration"] = card.expiration().into();
        reply["cardholderName"] = HOLDER.into();
    }
    if standing.outcome != Outcome::AuthenticationFailed {
        let own = entry
            .terms
            .params
            .iter()
            .filter(|(name, _)| *name != "force_terminal_id");
        reply["params"] = own
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
    }
    if let Some(code) = codes.response {
        reply["params"]["respCode"] = code.into();
        reply["params"]["respCode_desc"] = standing
            .outcome
            .response_description(entry.terms.language)
            .into();
        reply["SvfeResponse"] = code.into();
        reply["Ip"] = CUSTOMER_IP.into();
    }
    if standing.paid_at.is_some() {
        reply["approvalCode"] = approval_code(entry);
        reply["authorizationResponseId"] = approval_code(entry);
    }
    reply
}

/// The reply to `confirmOrder.do`, which has the older codes and calls a repeat an error.
pub(super) fn older_confirmation(entry: &Entry, repeated: bool) -> Value {
    let standing = entry.reported().standing;
    let language = entry.terms.language;
    let action_code = standing.outcome.codes().older_action;
    let (error_code, error_message) = match standing.status {
        Status::Paid | Status::Held | Status::Refunded if repeated => {
            ("2", "Order is already confirmed")
        }
        Status::Paid | Status::Held | Status::Refunded => ("0", "Success"),
        _ => ("3", "Order is not confirmed due to order’s state"),
    };
    let mut reply = status(entry);
    reply["ErrorCode"] = error_code.into();
    reply["ErrorMessage"] = error_message.into();
    reply["authCode"] = 2.into();
    reply["actionCode"] = action_code.into();
    if language == Language::Arabic && standing.status == Status::Declined {
        reply["actionCodeDescription"] = format!("processing.error.{action_code}").into();
    } else if let Some(text) = standing.outcome.response_description(language) {
        reply["actionCodeDescription"] = text.into();
    }
    if let Some(reply) = reply.as_object_mut() {
        reply.remove("authorizationResponseId");
        reply.remove("Description");
    }
    reply
}

/// The reply to `getOrderStatusExtended.do`.
pub(super) fn extended(entry: &Entry, with_totals: bool) -> Value {
    let order = entry.reported();
    let standing = order.standing;
    let params = entry
        .terms
        .params
        .iter()
        .map(|(name, value)| json!({"name": name, "value": value}));
    let mut reply = json!({
        "errorCode": "0",
        "orderNumber": order.number,
        "orderStatus": order.status,
        "actionCode": standing.outcome.codes().action,
        "actionCodeDescription": standing.outcome.action_description(),
        "amount": order.amount,
        "currency": order.currency,
        "date": entry.terms.registered_at.as_millisecond(),
        "orderDescription": description(entry),
        "merchantOrderParams": params.collect::<Value>(),
        "attributes": [{"name": "mdOrder", "value": entry.id}],
        "terminalId": TERMINAL_ID,
        "fraudLevel": 0,
    });
    if let Some(card) = standing.card {
        reply["ip"] = CUSTOMER_IP.into();
        reply["cardAuthInfo"] = json!({"expiration": card.expiration(), "pan": card.masked()});
    }
    if let Some(paid_at) = standing.paid_at {
        reply["actionCodeDescription"] = "Approved".into();
        reply["cardAuthInfo"]["approvalCode"] = approval_code(entry);
        reply["cardAuthInfo"]["authorizationResponseId"] = approval_code(entry);
        reply["authDateTime"] = paid_at.as_millisecond().into();
        reply["authRefNum"] = format!("{:012}", entry.approval_code).into();
    }
    if with_totals && order.has_totals {
        let (state, approved) = match standing.status {
            Status::Registered | Status::Authenticating => ("CREATED", 0),
            Status::Held => ("APPROVED", order.amount),
            Status::Paid => ("DEPOSITED", order.amount),
            Status::Refunded => ("REFUNDED", order.amount),
            Status::Reversed => ("REVERSED", 0),
            Status::Declined => ("DECLINED", 0),
        };
        reply["paymentAmountInfo"] = json!({
            "paymentState": state,
            "approvedAmount": approved,
            "depositedAmount": standing.remaining(),
            "refundedAmount": standing.refunded,
        });
    }
    reply
}

/// The real gateway gives the description back HTML-escaped.
fn description(entry: &Entry) -> Value {
    html_escape::encode_quoted_attribute(&entry.terms.description).into()
}

/// Six digits, as a string: it may begin with a zero.
fn approval_code(entry: &Entry) -> Value {
    format!("{:06}", entry.approval_code).into()
}
