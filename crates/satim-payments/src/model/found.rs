use jiff::Timestamp;
use satim::{Balance, Order, OrderId, OrderNumber};

use super::{AccountKey, Attempt, Capture, Customer, Marks, Payment, PaymentId, Status};
use crate::Error;

/// An order that the gateway has, and the books may lack (V3).
#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// The gateway account that has it.
    pub account: String,
    pub order_id: OrderId,
    pub order_number: OrderNumber,
    pub names_its_events: bool,
    /// The payment that it was made for, as far as that is known, with nothing paid.
    pub payment: Payment,
    /// Its customer, if the replaced database had them.
    pub customer: Option<Customer>,
    /// The replaced database did not count its money.
    pub was_set_aside: bool,
    /// False if the payment's reference is made up.
    pub is_identified: bool,
}

impl Found {
    pub(crate) fn at_the_gateway(
        order_id: OrderId,
        order: &Order,
        key: &AccountKey,
        now: Timestamp,
    ) -> Result<Self, Error> {
        let unusable = |lack| {
            let message = format!("the gateway shows no {lack} for the order {order_id}");
            Error::conflict("order_unusable", message)
        };
        let amount = order.amount().and_then(Balance::to_amount);
        let amount = amount.ok_or_else(|| unusable("amount"))?;
        let currency = order
            .currency()
            .ok_or_else(|| unusable("currency that we know"))?;
        // Other software makes longer numbers than ours. A review then shows the real one.
        let order_number = order.order_number().and_then(|number| number.parse().ok());
        let order_number = order_number.unwrap_or_else(OrderNumber::random);
        let marks = Marks::read(order);

        let id = marks
            .as_ref()
            .map_or_else(|| PaymentId::new(now), |it| it.payment.clone());
        let reference = marks.as_ref().and_then(|marks| marks.reference.clone());
        let is_identified = reference.is_some();
        let reference = reference.unwrap_or_else(|| format!("gateway-order-{order_id}"));
        let created_at = id.created_at().unwrap_or(now);
        let mut payment = Payment::blank(id, reference, amount, created_at);
        payment.currency = currency;
        if order.is_pre_authorized() {
            payment.capture = Capture::Manual;
        }
        let names_its_events = marks.is_some() || key.own_place_of(&order_number).is_some();
        if let Some(marks) = marks {
            payment.capture = marks.capture;
            payment.language = marks.language;
            payment.description = marks.description;
        }
        Ok(Self {
            account: key.account.clone(),
            order_id,
            order_number,
            names_its_events,
            payment,
            customer: None,
            was_set_aside: false,
            is_identified,
        })
    }

    /// From the database that a restore replaced. Only the gateway is believed about its money.
    pub(crate) fn in_other_books(
        payment: &Payment,
        customer: Option<&Customer>,
        attempt: &Attempt,
        account: &str,
    ) -> Option<Self> {
        let status = match payment.status {
            ended @ (Status::Cancelled | Status::Expired) => ended,
            _ => Status::Open,
        };
        Some(Self {
            account: account.into(),
            order_id: attempt.order_id.clone()?,
            order_number: attempt.order_number.clone(),
            names_its_events: attempt.watch.names_its_events,
            payment: Payment {
                status,
                amount_captured: Balance::ZERO,
                amount_refunded: Balance::ZERO,
                paid_at: None,
                attempts: Vec::new(),
                operations: Vec::new(),
                reviews: Vec::new(),
                ..payment.clone()
            },
            customer: customer.cloned(),
            was_set_aside: attempt.is_set_aside(),
            is_identified: true,
        })
    }
}
