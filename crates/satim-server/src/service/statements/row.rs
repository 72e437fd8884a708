//! One row of a statement, and what became of it.

use std::fmt;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// Who wrote the file. Being in SATIM's console does not mean that the bank has paid.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display, EnumString, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Source {
    Bank,
    Console,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Money,
    /// The bank's commission, on a line of its own.
    Commission,
    /// All that had been refunded of an order when the file was made. A later file may give more.
    RefundedSoFar,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub id: String,
    pub day: Date,
    pub kind: Kind,
    /// In centimes, as every amount here. It is negative for money that left the shop.
    pub amount: i64,
    pub stated_commission: i64,
    pub order_number: Option<String>,
    pub order_id: Option<String>,
    pub approval_code: Option<String>,
    /// Only the words that we know, so that it names nobody.
    pub label: String,
    /// The label's words that could name an order.
    pub clues: Vec<Key>,
    /// The day that the label names.
    pub takings_day: Option<Date>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    pub reason: Reason,
    pub commission: i64,
    /// For a day's takings: the commission, in millionths of the day's payments.
    pub rate: Option<i64>,
    /// What the journal has for this row.
    pub expected: Option<i64>,
    /// The first day of the movements that it has or may have.
    pub movement_day: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum State {
    Open,
    Matched,
    Aside,
}

/// Why a row is in its state.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Reason {
    #[default]
    Waiting,
    NotInBooks,
    OtherAmount,
    OtherCommission,
    AlreadyMatched,
    Ambiguous,
    /// A person undid its match, so only a person matches it again.
    Undone,
    ByOrder,
    ByCode,
    ByAmount,
    ByDay,
    Commission,
    ByHand,
    SetAside,
}

impl Reason {
    pub(crate) fn state(self) -> State {
        match self {
            Self::ByOrder
            | Self::ByCode
            | Self::ByAmount
            | Self::ByDay
            | Self::Commission
            | Self::ByHand => State::Matched,
            Self::SetAside => State::Aside,
            _ => State::Open,
        }
    }
}

impl From<Reason> for Outcome {
    fn from(reason: Reason) -> Self {
        Self {
            reason,
            ..Self::default()
        }
    }
}

impl Row {
    /// What the ids of that day's rows begin with.
    pub(super) fn id_prefix(source: Source, day: Date) -> String {
        format!("{source}_{}", day.strftime("%Y%m%d"))
    }

    pub(crate) fn source(&self) -> Source {
        match self.id.starts_with("bank") {
            true => Source::Bank,
            false => Source::Console,
        }
    }

    /// The first of the codes that it has.
    pub(crate) fn name(&self) -> Option<&String> {
        [&self.order_number, &self.order_id, &self.approval_code]
            .into_iter()
            .flatten()
            .next()
    }

    /// The gateway's order, if the books lack it.
    pub(crate) fn order_to_adopt(&self) -> Option<satim::OrderId> {
        let id = self.order_id.as_deref().filter(|it| it.is_ascii());
        id.filter(|_| self.outcome.reason == Reason::NotInBooks && self.amount > 0)?
            .parse()
            .ok()
    }

    pub(super) fn names_an_order(&self) -> bool {
        self.order_number.is_some() || self.order_id.is_some()
    }

    /// The amounts that its movement can have. A file seldom says whether its commission has
    /// already been taken from its amount.
    pub(super) fn amounts(&self) -> impl Iterator<Item = i64> + use<> {
        let before_commission = Some(self.amount + self.stated_commission);
        std::iter::once(self.amount)
            .chain(before_commission.filter(|_| self.stated_commission != 0))
    }
}

/// A digest of an order number, an order id or an approval code. Case does not count, nor do the
/// leading zeros that a spreadsheet drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    pub(super) fn of(text: &str) -> Self {
        let digest = Sha256::digest(text.trim_start_matches('0').to_ascii_uppercase());
        Self(
            digest[..8]
                .iter()
                .fold(0, |key, byte| key << 8 | u64::from(*byte)),
        )
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Dinars, written as the API writes them. A sum may be larger than any one amount.
#[derive(Clone, Copy)]
pub(crate) struct Centimes(pub i64);

impl fmt::Display for Centimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        write!(f, "{sign}{}.{:02}", size / 100, size % 100)
    }
}

impl Serialize for Centimes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A span of whole days, with both its ends.
pub(super) type Days = std::ops::RangeInclusive<Date>;

pub(super) fn widened(days: &Days, before: i16, after: i16) -> Days {
    days.start().saturating_sub(before.days())..=days.end().saturating_add(after.days())
}

pub(super) fn around(day: Date, before: i16, after: i16) -> Days {
    widened(&(day..=day), before, after)
}
