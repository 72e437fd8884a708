/// A way for the gateway's replies to be wrong about an order. The ledger stays right.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misreport {
    /// This amount, in centimes. If the order was captured in full, so is this amount.
    Amount(u64),
    /// This currency code, such as `978`.
    Currency(String),
    /// This order number.
    OrderNumber(String),
    /// This raw status, such as 9.
    Status(i32),
    /// No `depositAmount`.
    NoTotals,
    /// The order as it was before its last change. Each repeat goes one change further back.
    Older,
}

/// The misreports in force on one order.
#[derive(Default, Clone)]
pub(crate) struct Distortion {
    pub(crate) amount: Option<u64>,
    pub(crate) currency: Option<String>,
    pub(crate) number: Option<String>,
    pub(crate) status: Option<i32>,
    pub(crate) no_totals: bool,
    /// A position in the order's history.
    pub(crate) older: Option<usize>,
}

impl Distortion {
    /// `changes` is how many times the order has changed so far.
    pub(crate) fn add(&mut self, misreport: Misreport, changes: usize) {
        match misreport {
            Misreport::Amount(amount) => self.amount = Some(amount),
            Misreport::Currency(currency) => self.currency = Some(currency),
            Misreport::OrderNumber(number) => self.number = Some(number),
            Misreport::Status(status) => self.status = Some(status),
            Misreport::NoTotals => self.no_totals = true,
            Misreport::Older => self.older = Some(self.older.unwrap_or(changes).saturating_sub(1)),
        }
    }
}
