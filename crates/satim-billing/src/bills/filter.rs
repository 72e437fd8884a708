//! Which bills to list, and the SQL that says so.

use jiff::civil::Date;
use satim_payments::{BillId, CustomerId};

use super::BillStatus;

/// Which bills to list. Each condition that is set must hold; the default is all bills.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BillFilter {
    /// Exactly this reference.
    pub reference: Option<String>,
    /// This status.
    pub status: Option<BillStatus>,
    /// Of this customer.
    pub customer_id: Option<CustomerId>,
    /// Created by this import.
    pub import_id: Option<String>,
    /// Part of this series.
    pub series_id: Option<BillId>,
    /// Open after its due date, or anything else.
    pub late: Option<bool>,
    /// What a person is looking for.
    #[doc(hidden)]
    pub search: Option<BillSearch>,
}

/// The bills that have this text in their reference, or that one of these customers owes.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct BillSearch {
    pub text: String,
    pub customers: Vec<CustomerId>,
}

/// What follows a query's scope, and the values of its parameters.
#[derive(Default)]
pub(super) struct Conditions {
    pub sql: String,
    pub values: Vec<String>,
}

impl Conditions {
    /// The placeholder of a new parameter. The scope has the first two.
    fn place(&mut self, value: impl ToString) -> String {
        self.values.push(value.to_string());
        format!("${}", self.values.len() + 2)
    }

    /// `?` stands for the value.
    fn and(&mut self, test: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            let test = test.replace('?', &self.place(value));
            self.sql += &format!(" AND {test}");
        }
    }
}

impl BillFilter {
    /// For the bills whose ids sort before `before`.
    pub(super) fn conditions(&self, before: String, today: Date) -> Conditions {
        let mut all = Conditions::default();
        // The narrowest condition chooses the index. `|| ''` keeps the others from offering theirs.
        let mut is_chosen = false;
        let equals = [
            ("reference", self.reference.as_deref().map(str::trim)),
            ("series_id", self.series_id.as_ref().map(BillId::as_str)),
            (
                "customer_id",
                self.customer_id.as_ref().map(CustomerId::as_str),
            ),
            ("import_id", self.import_id.as_deref()),
            ("status", self.status.map(<&str>::from)),
            ("status", (self.late == Some(true)).then_some("open")),
        ];
        for (column, value) in equals {
            let blunt = if is_chosen { " || ''" } else { "" };
            all.and(&format!("{column}{blunt} = ?"), value);
            is_chosen |= value.is_some();
        }
        // A series' index is not in the order of ids. Its few bills are sorted instead.
        let id = self.series_id.as_ref().map_or("id < ?", |_| "id || '' < ?");
        all.and(id, Some(before));
        match self.late {
            Some(true) => all.and("due_on < ?", Some(today)),
            Some(false) => all.and(
                "(status <> 'open' OR due_on IS NULL OR due_on >= ?)",
                Some(today),
            ),
            None => {}
        }
        if let Some(BillSearch { text, customers }) = &self.search {
            let escaped = text
                .replace('!', "!!")
                .replace('%', "!%")
                .replace('_', "!_");
            let pattern = all.place(format!("%{}%", escaped.to_ascii_lowercase()));
            let mut tests = vec![format!("LOWER(reference) LIKE {pattern} ESCAPE '!'")];
            if !customers.is_empty() {
                let places = Vec::from_iter(customers.iter().map(|it| all.place(it)));
                tests.push(format!("customer_id IN ({})", places.join(", ")));
            }
            all.sql += &format!(" AND ({})", tests.join(" OR "));
        }
        all
    }
}
