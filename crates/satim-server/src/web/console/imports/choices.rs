//! The preview's fields, which say how the sheet is to be read. They live in its address.

use satim_billing::import::{Choices, Report};
use satim_billing::sheet::Role;

use crate::web::console::visit::{Visit, with_query};

/// An empty value would vanish from the address, and means "as it is recognised".
pub(super) const NO_COLUMN: &str = "-";
const FIELDS: [&str; 7] = [
    "tab",
    "header_row",
    "columns_of",
    "language",
    "due_on",
    "description",
    "name",
];

pub(super) struct Chosen {
    pub choices: Choices,
    /// The name of what was wrong with a field, which was then left out.
    pub fault: Option<&'static str>,
}

impl Chosen {
    pub(super) fn of(visit: &Visit) -> Self {
        let given = |name: &str| Some(visit.field(name)).filter(|it| !it.is_empty());
        let (mut choices, mut fault) = (Choices::default(), None);
        choices.tab = given("tab").map(String::from);
        choices.language = Some(visit.field("language").parse().unwrap_or(visit.language));

        // The header's row was chosen for one tab, and the columns for one header.
        let (row, tab) = visit
            .field("columns_of")
            .split_once(':')
            .unwrap_or_default();
        if choices.tab.as_deref().is_none_or(|it| it == tab.trim()) {
            choices.header_row = visit.field("header_row").parse().ok();
            if given("header_row").is_none_or(|it| it == row) {
                let letter =
                    |role: &Role| Some((*role, given(&field_of(*role))?.replace(NO_COLUMN, "")));
                choices.columns = Role::ALL.iter().filter_map(letter).collect();
            }
        }

        choices.due_on = given("due_on").and_then(|it| it.parse().ok());
        if choices.check().is_err() || choices.due_on.is_none() != given("due_on").is_none() {
            (choices.due_on, fault) = (None, Some("due-on"));
        }
        choices.description = given("description").map(String::from);
        if choices.check().is_err() {
            (choices.description, fault) = (None, Some("description"));
        }
        Self { choices, fault }
    }
}

pub(super) fn field_of(role: Role) -> String {
    format!("{role}_column")
}

/// The value of the field `columns_of`.
pub(super) fn columns_of(report: &Report) -> String {
    let tab = report.tab.as_deref().unwrap_or_default();
    format!("{}:{tab}", report.mapping.header_row.unwrap_or(0))
}

/// `page`, with the visit's choices.
pub(super) fn address_with(visit: &Visit, page: &str, fault: &str) -> String {
    let columns = Vec::from_iter(Role::ALL.iter().copied().map(field_of));
    let names = FIELDS.into_iter().chain(columns.iter().map(String::as_str));
    let fields = names.map(|name| (name, visit.field(name)));
    with_query(page, fields.chain([("fault", fault)]))
}
