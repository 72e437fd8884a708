//! A link's terms, as a request to create or to change it gives them.

use jiff::Timestamp;
use satim::{Amount, Language};
use satim_billing::{Detail, Field, LinkTerms};
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::{schemas, values};

/// None if the request left it out, and `Some(None)` if it was null.
type Given<T> = Option<Option<T>>;

/// Declares a request with every term but the title. serde's `flatten` would give up exact numbers,
/// and the refusal of unknown fields.
macro_rules! with_terms {
    (struct $name:ident { $($own:tt)* }) => {
        #[derive(Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($own)*
            /// More about it, on the link's page.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<String>, max_length = 512)]
            description: Given<String>,
            /// The language in which its page opens. `fr` by default.
            language: Option<Language>,
            /// The price of one place. Without it, the payer chooses the amount.
            #[serde(default, deserialize_with = "given_amount")]
            #[schema(value_type = Option<schemas::RequestedAmount>)]
            amount: Given<Amount>,
            /// With an `amount`, how many places one payer may take. 1 by default.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<u32>, minimum = 1, maximum = 100)]
            max_quantity: Given<u32>,
            /// Without an `amount`, the least that is accepted.
            #[serde(default, deserialize_with = "given_amount")]
            #[schema(value_type = Option<schemas::RequestedAmount>)]
            min_amount: Given<Amount>,
            /// Without an `amount`, the most that is accepted.
            #[serde(default, deserialize_with = "given_amount")]
            #[schema(value_type = Option<schemas::RequestedAmount>)]
            max_amount: Given<Amount>,
            /// Without an `amount`, those that the page suggests.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<Vec<schemas::RequestedAmount>>, max_items = 6)]
            suggested_amounts: Given<Vec<Suggested>>,
            /// The number of places. A payment takes as many as its quantity.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<u32>, minimum = 1, maximum = 1_000_000)]
            max_payments: Given<u32>,
            /// No payment is created from then on.
            #[serde(default, deserialize_with = "given_time")]
            #[schema(value_type = Option<String>, format = DateTime)]
            expires_at: Given<Timestamp>,
            /// The details of their own that each payer must give.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<Vec<Detail>>)]
            required_details: Given<Vec<Detail>>,
            /// What else the payer is asked, such as a membership number.
            #[serde(default, deserialize_with = "given")]
            #[schema(value_type = Option<Vec<Field>>, max_items = 5)]
            fields: Given<Vec<Field>>,
        }

        impl $name {
            fn apply_terms(&self, terms: &mut LinkTerms) {
                // Changing the kind of amount drops what only the other kind has.
                match self.amount {
                    Some(Some(_)) => {
                        (terms.min_amount, terms.max_amount) = (None, None);
                        terms.suggested_amounts.clear();
                    }
                    Some(None) => terms.max_quantity = 1,
                    None => {}
                }
                let suggested = (self.suggested_amounts.as_ref())
                    .map(|list| list.iter().flatten().map(|it| it.0).collect());
                let details = self.required_details.clone().map(Option::unwrap_or_default);
                set(&mut terms.description, self.description.clone());
                set(&mut terms.language, self.language);
                set(&mut terms.amount, self.amount);
                set(&mut terms.max_quantity, self.max_quantity.map(|it| it.unwrap_or(1)));
                set(&mut terms.min_amount, self.min_amount);
                set(&mut terms.max_amount, self.max_amount);
                set(&mut terms.suggested_amounts, suggested);
                set(&mut terms.max_payments, self.max_payments);
                set(&mut terms.expires_at, self.expires_at);
                set(&mut terms.required_details, details);
                set(&mut terms.fields, self.fields.clone().map(Option::unwrap_or_default));
            }
        }
    };
}

with_terms!(
    struct LinkRequest {
        /// What the payer pays for. It becomes each payment's description.
        #[schema(min_length = 1, max_length = 120, example = "School outing")]
        title: String,
    }
);

with_terms!(
    struct LinkChangeRequest {
        /// What the payer pays for. It becomes the description of later payments.
        #[serde(default, deserialize_with = "values::removable_text")]
        #[schema(nullable = false, min_length = 1, max_length = 120)]
        title: Option<String>,
        /// A paused link makes no payment. Those that are open can still be paid.
        pub paused: Option<bool>,
    }
);

impl LinkRequest {
    pub(super) fn terms(&self) -> LinkTerms {
        let mut terms = LinkTerms::new(&self.title);
        self.apply_terms(&mut terms);
        terms
    }
}

impl LinkChangeRequest {
    pub(super) fn apply(&self, terms: &mut LinkTerms) {
        set(&mut terms.title, self.title.clone());
        self.apply_terms(terms);
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Suggested(#[serde(deserialize_with = "values::amount")] Amount);

fn set<T>(term: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *term = value;
    }
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Given<T>, D::Error> {
    Option::deserialize(field).map(Some)
}

fn given_amount<'de, D: Deserializer<'de>>(field: D) -> Result<Given<Amount>, D::Error> {
    values::optional_amount(field).map(Some)
}

fn given_time<'de, D: Deserializer<'de>>(field: D) -> Result<Given<Timestamp>, D::Error> {
    values::time(field).map(Some)
}
