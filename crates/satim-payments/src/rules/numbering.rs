//! Giving out places in an account's series of order numbers (V1, V2).
//!
//! No place is ever more than [`LONGEST_GAP`] past one that the gateway is known to have. So a
//! search that meets that many unknown numbers in a row has seen every order.

use crate::model::Account;

/// Restored books rely on it: it may grow for a search, but never for [`draw`].
pub(crate) const LONGEST_GAP: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Drawn {
    pub place: u64,
    /// No attempt has had it before, so the gateway cannot know it.
    pub is_fresh: bool,
}

/// While registrations keep failing, their places go round again. That is safe: an order belongs
/// to the one attempt that was given its page, and the gateway takes a number once.
pub(crate) fn draw(account: &mut Account) -> Drawn {
    if account.issued < account.confirmed + LONGEST_GAP {
        account.issued += 1;
        return Drawn {
            place: account.issued,
            is_fresh: true,
        };
    }
    account.reuses += 1;
    Drawn {
        place: account.confirmed + LONGEST_GAP - account.reuses % LONGEST_GAP,
        is_fresh: false,
    }
}

/// The gateway has an order at this place.
pub(crate) fn confirm(account: &mut Account, place: u64) {
    account.confirmed = account.confirmed.max(place);
    account.issued = account.issued.max(place);
}
