//! Reads one line of a file: as no money, as one row, or as a payment and its refunds.

use satim_billing::sheet::{self, Cause, Cell, Sheet, words};
use satim_billing::typed::western;
use sha2::{Digest, Sha256};

use super::label::{Label, is_like_a_card};
use super::vocabulary::{
    APPROVED, BALANCE, BESIDE_BALANCE, DEBIT, DINAR, PAID, REFUND, REFUNDED, UNPAID,
};
use super::{Problem, Role, Understanding};
use crate::service::statements::row::{Key, Kind, Row};

/// Stands for a code that is not kept, because it could be a card's number or a name.
const WITHHELD: &str = "…";
const MAX_CODE_CHARS: usize = 64;

pub(super) type Unread = (Option<Role>, Problem);

pub(super) struct Reader<'a> {
    understanding: &'a Understanding,
    header: Option<sheet::Row<'a>>,
    last_row: u32,
    /// In a file that also has paid orders, an approved one is only a hold.
    has_paid_orders: bool,
    /// The file writes a commission that the shop pays as a negative amount.
    has_negative_commissions: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(sheet: &'a Sheet, understanding: &'a Understanding) -> Self {
        let rows = || sheet.below(understanding.header_row);
        let mut reader = Self {
            understanding,
            header: understanding.header_row.and_then(|it| sheet.row(it)),
            last_row: rows().last().map_or(0, sheet::Row::number),
            has_paid_orders: false,
            has_negative_commissions: false,
        };
        let mut statuses = rows().filter_map(|row| reader.cell(row, Role::Status));
        let has_paid_orders = statuses.any(|it| PAID.is_in(it.shown));
        let signs = rows()
            .filter_map(|row| reader.money(row, Role::Commission).ok()?)
            .map(i64::signum);
        reader.has_negative_commissions = signs.sum::<i64>() < 0;
        reader.has_paid_orders = has_paid_orders;
        reader
    }

    /// Each row's id is still only a digest of its content.
    pub(super) fn read(&self, line: sheet::Row) -> Result<Vec<Row>, Unread> {
        let [order_number, order_id, approval_code] =
            [Role::OrderNumber, Role::OrderId, Role::ApprovalCode].map(|it| self.code(line, it));
        let mut row = Row {
            order_number,
            order_id,
            approval_code,
            ..Row::default()
        };
        if self.is_no_entry(line) {
            return Ok(Vec::new());
        }
        if self.header.is_some_and(|it| line.overflows(it)) {
            return Err((None, Problem::Cell(Cause::ExtraCells)));
        }
        let is_foreign = self
            .cell(line, Role::Currency)
            .is_some_and(|it| !DINAR.is_in(it.shown));
        if is_foreign || !self.took_money(line)? {
            return Ok(Vec::new());
        }
        let date = self
            .cell(line, Role::Date)
            .ok_or((Some(Role::Date), Problem::MissingDate))?;
        row.day = date
            .day()
            .map_err(|it| (Some(Role::Date), Problem::Cell(it)))?;
        (row.amount, row.stated_commission) = self.amounts(line)?;

        let texts = [Role::Label, Role::Reference, Role::Type].into_iter();
        let label = Label::new(texts.filter_map(|it| self.cell(line, it)));
        (row.label, row.clues, row.takings_day) =
            (label.known_words(), label.clues(), label.day(row.day));
        row.approval_code = row.approval_code.or_else(|| label.approval_code());
        if row.amount == 0 && row.stated_commission != 0 {
            (row.kind, row.amount, row.stated_commission) =
                (Kind::Commission, -row.stated_commission, 0);
        } else if row.amount < 0 && label.is_card_commission() {
            row.kind = Kind::Commission;
        }
        let refunds = self
            .money(line, Role::Refunded)?
            .filter(|_| row.amount >= 0)
            .map(|refunded| Row {
                kind: Kind::RefundedSoFar,
                amount: -refunded.abs(),
                stated_commission: 0,
                ..row.clone()
            });
        let rows = [row].into_iter().chain(refunds).filter(|it| it.amount != 0);
        Ok(rows
            .map(|row| Row {
                id: digest(&row, &label),
                ..row
            })
            .collect())
    }

    fn cell<'r>(&self, line: sheet::Row<'r>, role: Role) -> Option<Cell<'r>> {
        let column = self.understanding.layout.columns.get(&role)?;
        line.cell(*column).filter(|it| !it.means_nothing())
    }

    fn code(&self, line: sheet::Row, role: Role) -> Option<String> {
        let text = self.cell(line, role)?.shown.trim_start_matches('\'');
        let code = String::from_iter(text.chars().filter_map(western));
        let is_plain = code.len() <= MAX_CODE_CHARS && code.bytes().all(|it| it.is_ascii_graphic());
        match code.bytes().all(|it| it == b'0') {
            true => None,
            false if is_plain && !is_like_a_card(&code.replace('-', "")) => Some(code),
            // The groups of a UUID may have many digits in a row.
            false if is_plain && code.matches('-').count() == 4 && code.len() == 36 => Some(code),
            false => Some(WITHHELD.into()),
        }
    }

    fn money(&self, line: sheet::Row, role: Role) -> Result<Option<i64>, Unread> {
        let centimes = self.cell(line, role).map(Cell::signed_centimes).transpose();
        centimes.map_err(|cause| (Some(role), Problem::Cell(cause)))
    }

    /// A balance, a total, a repeated header or a note. A row in doubt stays, and is then seen.
    fn is_no_entry(&self, line: sheet::Row) -> bool {
        let cell = |role| self.cell(line, role);
        let has_digits = |role| cell(role).is_some_and(|it| it.shown.contains(char::is_numeric));
        let has_figures = Role::MONEY.into_iter().any(has_digits);
        let codes = [Role::OrderNumber, Role::OrderId, Role::ApprovalCode];
        let has_code = codes
            .into_iter()
            .any(|it| has_digits(it) && cell(it).is_some_and(|it| !it.shown.contains(' ')));
        let texts = || {
            line.cells()
                .map(|it| it.1.shown)
                .filter(|it| it.starts_with(char::is_alphabetic))
        };
        let is_only_a_balance = |text: &str| {
            let mut words = words(text).filter(|it| !it.contains(char::is_numeric));
            BALANCE.is_in(text) && words.all(|it| BALANCE.has(&it) || BESIDE_BALANCE.has(&it))
        };
        if line.cells().len() == 1 {
            true
        } else if has_code && has_figures {
            false
        } else if cell(Role::Date).is_some_and(|it| it.day().is_ok()) {
            !has_code && texts().any(is_only_a_balance)
        } else {
            let is_bare_sum = line.number() == self.last_row
                && line
                    .cells()
                    .all(|(_, it)| it.means_nothing() || it.signed_centimes().is_ok())
                && cell(Role::Date).is_none();
            !has_figures || is_bare_sum || texts().any(|it| BALANCE.is_in(it))
        }
    }

    fn took_money(&self, line: sheet::Row) -> Result<bool, Unread> {
        let Some(status) = self.cell(line, Role::Status) else {
            return Ok(true);
        };
        match Vec::from_iter(words(status.shown)) {
            words if UNPAID.is_among(&words) => Ok(false),
            words if PAID.is_among(&words) || REFUNDED.is_among(&words) => Ok(true),
            words if APPROVED.is_among(&words) => Ok(!self.has_paid_orders),
            _ => Err((Some(Role::Status), Problem::UnknownStatus)),
        }
    }

    /// The amount, before its commission if the file gives that, and the commission.
    fn amounts(&self, line: sheet::Row) -> Result<(i64, i64), Unread> {
        let money = |role| self.money(line, role);
        let sides = match (money(Role::Credit)?, money(Role::Debit)?) {
            (None, None) => None,
            (credit, debit) => Some(credit.unwrap_or(0) - debit.unwrap_or(0).abs()),
        };
        let is_outgoing = self
            .cell(line, Role::Type)
            .is_some_and(|it| DEBIT.is_in(it.shown) || REFUND.is_in(it.shown));
        let signed = |amount: i64| if is_outgoing { -amount.abs() } else { amount };
        let (amount, net) = (
            money(Role::Amount)?.map(signed),
            money(Role::Net)?.map(signed),
        );
        // Beside columns of debits and credits, an amount may have no sign.
        let amount = amount.map(|it| {
            if sides.is_some_and(|it| it < 0) {
                -it.abs()
            } else {
                it
            }
        });
        let commission = money(Role::Commission)?.map(|it| {
            if self.has_negative_commissions {
                -it
            } else {
                it
            }
        });
        match (amount.or(sides), net, commission) {
            (Some(amount), Some(net), _) if amount < 0 => Ok((amount, amount + net.abs())),
            (Some(amount), Some(net), _) => Ok((amount, amount - net)),
            (Some(amount), None, commission) => Ok((amount, commission.unwrap_or(0))),
            (None, Some(net), commission) => {
                Ok((net + commission.unwrap_or(0), commission.unwrap_or(0)))
            }
            (None, None, Some(commission)) if self.cell(line, Role::OrderNumber).is_none() => {
                Ok((0, commission))
            }
            (None, None, _) => {
                let role = Role::MONEY
                    .into_iter()
                    .find(|it| self.understanding.column(*it).is_some());
                Err((role, Problem::MissingAmount))
            }
        }
    }
}

/// The same for the same line in any file, however that was saved.
fn digest(row: &Row, label: &Label) -> String {
    let codes = [&row.order_number, &row.order_id, &row.approval_code];
    let name = match codes.into_iter().flatten().find(|it| *it != WITHHELD) {
        Some(code) => Key::of(code),
        None => Key::of(&label.essence()),
    };
    let kind: &str = row.kind.into();
    hex::encode(&Sha256::digest(format!("{kind} {} {name}", row.amount))[..10])
}
