use jiff::Timestamp;
use satim_payments::{Error, LinkId, Total};
use serde::Serialize;

use super::LinkTerms;

/// Whether a link takes payments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum LinkStatus {
    /// It does.
    Active,
    /// The merchant has paused it.
    Paused,
    /// Its end date has passed.
    Ended,
    /// Every place is sold, or is held by an open payment.
    Full,
}

/// One permanent address, at which each payer gets a payment of their own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Link {
    /// Our name for it.
    pub id: LinkId,
    /// Its page, which shows nothing of any payer.
    pub url: String,
    /// Whether it takes payments. Time alone can change it.
    pub status: LinkStatus,
    /// What it offers.
    #[serde(flatten)]
    pub terms: LinkTerms,
    /// Whether the merchant has paused it.
    pub paused: bool,
    /// The places of its paid payments. A payment that is refunded in full gives its places back.
    pub places_sold: u64,
    /// The places of its open payments.
    pub places_held: u64,
    /// How many places can still be taken, if it has a limit.
    pub places_left: Option<u64>,
    /// How many payments have places sold.
    pub payments: u64,
    /// What they paid, less refunds.
    pub amount_collected: Total,
    /// When it was created.
    pub created_at: Timestamp,
    /// The end of its address.
    #[serde(skip)]
    pub token: String,
    #[serde(skip)]
    pub(super) code: String,
}

impl Link {
    /// What follows from the counts and the time is never stored.
    pub(super) fn note_status(&mut self, now: Timestamp) {
        let taken = self.places_sold + self.places_held;
        self.places_left = (self.terms.max_payments).map(|it| u64::from(it).saturating_sub(taken));
        self.status = if self.terms.expires_at.is_some_and(|end| now >= end) {
            LinkStatus::Ended
        } else if self.paused {
            LinkStatus::Paused
        } else if self.places_left == Some(0) {
            LinkStatus::Full
        } else {
            LinkStatus::Active
        };
    }

    pub(super) fn ensure_on_sale(&self) -> Result<(), Error> {
        match self.status {
            LinkStatus::Paused => Err(Error::conflict("link_paused", "the link is paused")),
            LinkStatus::Ended => Err(Error::conflict(
                "link_ended",
                "the link's end date has passed",
            )),
            LinkStatus::Active | LinkStatus::Full => Ok(()),
        }
    }

    pub(super) fn ensure_room_for(&self, places: u32) -> Result<(), Error> {
        match self.places_left {
            Some(0) => Err(Error::conflict("link_full", "the link has no place left")),
            Some(left) if left < u64::from(places) => {
                let message = format!("the link has too few places left: {left}");
                Err(Error::conflict("link_full", message))
            }
            _ => Ok(()),
        }
    }
}
