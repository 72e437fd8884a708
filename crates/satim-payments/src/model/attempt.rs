use jiff::Timestamp;
use satim::{OrderId, OrderNumber, OrderState, RefusalCause};
use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::{AttemptId, Evidence, Funds, PaymentId, stable_names};

/// One order at the gateway, made for a payment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Attempt {
    /// Our name for it.
    pub id: AttemptId,
    /// The gateway's name for it. It has none until it is registered, nor if that failed.
    pub order_id: Option<OrderId>,
    /// The number that we registered it under. Nobody can guess it from another.
    pub order_number: OrderNumber,
    /// Its state at the last status check that we trusted. A failed registration counts as failed.
    pub state: OrderState,
    /// Why the card was refused, if it was.
    #[serde(default, deserialize_with = "any_refusal")]
    pub refusal: Option<RefusalCause>,
    /// What to tell the customer, in the payment's language. It no longer changes once it is paid.
    pub message: Option<String>,
    /// The issuer's approval code.
    pub approval_code: Option<String>,
    /// When it was started.
    pub created_at: Timestamp,
    /// When an acknowledgement first saw its money, paid or held.
    pub approved_at: Option<Timestamp>,
    /// The gateway account that made it (M4). None stands for the first that the books knew.
    #[serde(skip)]
    pub(crate) account: Option<String>,
    #[serde(skip)]
    pub(crate) form_url: Option<String>,
    /// Whether a click on "pay" may be given this attempt. At most one is live (P2).
    #[serde(skip)]
    pub(crate) live: bool,
    #[serde(skip, default = "Standing::not_told")]
    pub(crate) standing: Standing,
    #[serde(skip, default = "Funds::not_told")]
    pub(crate) funds: Funds,
    #[serde(skip)]
    pub(crate) watch: Watch,
    /// Since when every read has failed.
    #[serde(skip)]
    pub(crate) failing_since: Option<Timestamp>,
    /// When the books were last restored, while this order may still show what they lost (P11).
    #[serde(skip)]
    pub(crate) restored_at: Option<Timestamp>,
}

/// A cause that a later release adds must not keep a shop from reading `payment.paid`.
fn any_refusal<'de, D: Deserializer<'de>>(field: D) -> Result<Option<RefusalCause>, D::Error> {
    let name = Option::<String>::deserialize(field)?;
    Ok(name.map(|name| name.parse().unwrap_or(RefusalCause::Declined)))
}

/// What an attempt's money is to its payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Standing {
    /// Nothing so far.
    Unclaimed,
    /// It fits, and the payment counts it.
    Paying,
    /// It did not fit. Only a person can make it count (P6).
    SetAside,
    /// It did not fit, and a person made it count.
    Accepted,
}

stable_names!(pub(crate) Standing, "standing");

impl Standing {
    /// For a copy that is read from an event, which never reaches the rules.
    fn not_told() -> Self {
        Self::Unclaimed
    }

    pub(crate) fn pays(self) -> bool {
        matches!(self, Self::Paying | Self::Accepted)
    }
}

/// How the reading of an attempt is going. Stored as JSON: a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watch {
    /// When the gateway's page stops taking cards.
    pub page_deadline: Option<Timestamp>,
    /// Until when the page is read, whatever the gateway says. It moves with a clock that jumps (P12).
    pub watched_until: Option<Timestamp>,
    /// When a read first found the page over (P3).
    pub closed_at: Option<Timestamp>,
    pub next_read_at: Option<Timestamp>,
    /// When the attempt last changed. Beside `next_read_at`, it shows a jump of the clock (P12).
    pub changed_at: Option<Timestamp>,
    /// When a reading last showed its money move.
    pub moved_at: Option<Timestamp>,
    /// Hints are counted, so that only a read begun after a hint can serve it (J4).
    pub hints: u64,
    pub hints_served: u64,
    /// What the last reading showed, believed or not.
    pub last_seen: Option<Evidence>,
    /// Since when the readings have made no sense (P7).
    pub doubted_since: Option<Timestamp>,
    pub failure_reported: bool,
    /// Its money was believed though no acknowledgement had counted, and some is left (P4).
    pub owes_acknowledgement: bool,
    /// Refunds found after a restore, which the journal may have lost (P11).
    pub unjournalled: satim::Balance,
    /// Its payment is automatic, and its money has stayed held past the settling period (P10).
    pub held_too_long: bool,
    /// A later attempt's page has been handed out (P13).
    pub replaced: bool,
    /// Its payment was given more attempts since, so its page no longer counts towards the limit.
    pub precedes_renewal: bool,
    /// How many requests to close the page may have reached the gateway.
    pub declines: u8,
    /// The page is closed, or the terminal cannot close it.
    pub declining_is_over: bool,
    /// Its events are named after its order (V6). Those of format 1 are named after its payment.
    pub names_its_events: bool,
    /// It was found at the gateway, and the books had lost the payment that it was made for (V3).
    pub orphan: bool,
    /// The currency that believed readings give its money, if that is not the payment's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_currency: Option<String>,
    /// The rank of its next movement.
    pub movements: u16,
}

impl Attempt {
    /// An attempt that has no order yet.
    pub(crate) fn new(payment: &PaymentId, order_number: OrderNumber, now: Timestamp) -> Self {
        Self {
            id: AttemptId::of(payment, order_number.as_str()),
            order_id: None,
            order_number,
            state: OrderState::Pending,
            refusal: None,
            message: None,
            approval_code: None,
            created_at: now,
            approved_at: None,
            account: None,
            form_url: None,
            live: false,
            standing: Standing::Unclaimed,
            funds: Funds::None,
            watch: Watch::default(),
            failing_since: None,
            restored_at: None,
        }
    }

    /// Whether a customer may have paid on its page since it was last read, or may still.
    pub(crate) fn may_be_paid(&self) -> bool {
        self.order_id.is_some() && self.funds == Funds::None && self.watch.closed_at.is_none()
    }

    /// Whether it has money at the gateway that its payment does not count.
    pub(crate) fn has_money_set_aside(&self) -> bool {
        self.funds.is_outstanding() && self.is_set_aside()
    }

    /// A hold that is on its way to being taken is not.
    pub(crate) fn is_set_aside(&self) -> bool {
        match self.standing {
            Standing::Unclaimed => self.watch.held_too_long,
            standing => standing == Standing::SetAside,
        }
    }

    /// The amount that the gateway last gave for it.
    pub(crate) fn shown_amount(&self) -> Option<satim::Balance> {
        self.watch.last_seen.as_ref()?.amount
    }

    /// The currency that the gateway last gave for it.
    pub(crate) fn shown_currency(&self) -> Option<&str> {
        self.watch.last_seen.as_ref()?.currency.as_deref()
    }

    /// Whether the registration is still awaited.
    pub(crate) fn is_registering(&self) -> bool {
        self.live && self.order_id.is_none()
    }
}
