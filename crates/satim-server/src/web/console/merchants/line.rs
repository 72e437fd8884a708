//! One merchant's line: its takings, and what it needs.

use satim_payments::Takings;

use super::CURRENCY;
use crate::service::merchants::Standing;
use crate::web::console::frame::Frame;
use crate::web::console::today::STALLED_AFTER;

pub(super) struct Line {
    pub standing: Standing,
    pub root: String,
    pub today: Sum,
    pub period: Sum,
    pub needs: Vec<Need>,
}

/// In centimes of [`CURRENCY`].
#[derive(Default)]
pub(super) struct Sum {
    pub payments: u64,
    pub net: i64,
}

pub(super) struct Need {
    /// Names its text.
    pub cause: &'static str,
    /// How many, if it can be counted.
    pub count: Option<u64>,
    /// Whether customers may be unable to pay.
    pub is_pressing: bool,
    /// Where it is dealt with.
    pub page: &'static str,
}

impl Line {
    pub(super) fn new(standing: Standing, frame: &Frame) -> Self {
        let books = standing.books.as_ref();
        Self {
            root: frame.root_of(&standing.name),
            today: books.map(|it| Sum::of(&it.today)).unwrap_or_default(),
            period: (books.map(|it| Sum::of(&it.last_30_days))).unwrap_or_default(),
            needs: needs(&standing),
            standing,
        }
    }

    /// 0 for a merchant that needs nothing.
    pub(super) fn urgency(&self) -> u8 {
        let needs = (self.needs.iter()).map(|need| if need.is_pressing { 3 } else { 2 });
        needs.max().unwrap_or(self.standing.is_suspended.into())
    }
}

fn needs(standing: &Standing) -> Vec<Need> {
    let (books, jobs) = (standing.books.as_ref(), &standing.jobs);
    let attention = books.map(|it| &it.attention);
    let failed = standing.failed_check.as_ref().map(|it| it.name.as_str());
    let is_stalled = jobs.kinds.iter().any(|it| it.oldest_due >= STALLED_AFTER);
    let is_unreadable = attention.is_some_and(|it| it.unreadable_attempts > 0);
    let (reviews, unknown) =
        attention.map_or((0, 0), |it| (it.open_reviews, it.unknown_operations));

    let need = |cause, count, is_pressing, page| Need {
        cause,
        count,
        is_pressing,
        page,
    };
    let pressing = |holds: bool, cause, page| holds.then(|| need(cause, None, true, page));
    let counted = |count, cause, page| (count > 0).then(|| need(cause, Some(count), false, page));
    let waiting = "/deliveries?show=waiting";
    let needs = [
        pressing(is_stalled, "worker", waiting),
        pressing(books.is_some_and(|it| it.is_recovering), "recovery", ""),
        pressing(failed == Some("credentials"), "credentials", "/settings"),
        pressing(
            failed.is_some_and(|it| it != "credentials"),
            "check",
            "/settings",
        ),
        pressing(is_unreadable, "gateway", "/settings"),
        counted(reviews, "reviews", "/payments?status=in_review"),
        counted(unknown, "unknown", "/payments?status=unknown_operation"),
        (standing.has_failing_webhook).then(|| need("webhook", None, false, waiting)),
        counted(jobs.dead, "dead", "/deliveries?show=dead"),
    ];
    needs.into_iter().flatten().collect()
}

impl Sum {
    fn of(takings: &[Takings]) -> Self {
        let dinars = takings.iter().find(|it| it.currency == CURRENCY.as_str());
        dinars.map_or_else(Self::default, |it| Self {
            payments: it.sums.payments_taken(),
            net: it.sums.net(),
        })
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.payments = self.payments.saturating_add(other.payments);
        self.net = self.net.saturating_add(other.net);
    }
}
