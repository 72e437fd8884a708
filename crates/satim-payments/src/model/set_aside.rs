use satim::Balance;
use serde::{Deserialize, Serialize};

use super::{AttemptId, Funds, Payment};

/// A charge that its payment does not count, such as a second or a late one. It stays listed
/// whatever becomes of its review, and after it is given back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SetAside {
    /// The attempt that made it. Give this id in a refund, to give the charge back.
    pub attempt_id: AttemptId,
    /// What was taken or held.
    pub amount: Balance,
    /// What the customer has not got back.
    pub remaining: Balance,
    /// As the gateway gives it, which may not be the payment's.
    pub currency: String,
    /// Whether the money is only held.
    pub held: bool,
}

impl Payment {
    /// The charges that this payment's totals leave out, oldest first.
    pub fn set_aside(&self) -> Vec<SetAside> {
        let uncounted = self.attempts.iter().filter(|it| it.is_set_aside());
        let charges = uncounted.filter_map(|attempt| {
            let ordered = attempt.shown_amount().unwrap_or(self.amount.into());
            let (amount, remaining) = match attempt.funds {
                Funds::None => return None,
                Funds::Held => (ordered, ordered),
                Funds::Taken {
                    captured,
                    remaining,
                } => (captured, remaining),
                Funds::Released => (ordered, Balance::ZERO),
            };
            Some(SetAside {
                attempt_id: attempt.id.clone(),
                amount,
                remaining,
                currency: attempt
                    .shown_currency()
                    .unwrap_or(self.currency.as_str())
                    .into(),
                held: attempt.funds == Funds::Held,
            })
        });
        charges.collect()
    }
}
