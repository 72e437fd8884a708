//! What a link's form asks.

use satim_billing::{Detail, LinkTerms};

use super::reading::{Faults, Typed, input_of, input_of_detail, least};
use crate::text::i18n::Translator;
use crate::text::money::dinars;

#[derive(Default)]
pub(super) struct Input {
    pub name: String,
    pub label: String,
    pub hint: Option<String>,
    pub value: String,
    pub fault: Option<String>,
    pub is_optional: bool,
    /// The keyboard that a phone shows. Figures and addresses also run from left to right.
    pub mode: Option<&'static str>,
    pub autocomplete: Option<&'static str>,
    pub suggestions: Vec<Suggestion>,
}

pub(super) struct Suggestion {
    pub value: String,
    pub label: String,
    pub is_chosen: bool,
}

/// `most` is the number of places that the payer may take.
pub(super) fn all(
    terms: &LinkTerms,
    most: u64,
    typed: &Typed,
    mut faults: Faults,
    t: Translator,
) -> Vec<Input> {
    let mut inputs = Vec::new();
    if terms.amount.is_none() {
        inputs.push(amount(terms, typed, t));
    } else if terms.max_quantity > 1 || faults.contains_key("quantity") {
        let hint = t.with("link-page-quantity-hint", &[("most", &most.to_string())]);
        inputs.push(Input {
            hint: (most > 1).then_some(hint),
            value: "1".into(),
            mode: Some("numeric"),
            ..ours("quantity", t)
        });
    }
    for &detail in &terms.required_details {
        let (mode, autocomplete) = match detail {
            Detail::Email => (Some("email"), "email"),
            Detail::Phone => (Some("tel"), "tel"),
            _ => (None, "name"),
        };
        inputs.push(Input {
            mode,
            autocomplete: Some(autocomplete),
            ..ours(input_of_detail(detail), t)
        });
    }
    inputs.extend(terms.fields.iter().map(|field| Input {
        name: input_of(field),
        label: field.label.clone(),
        is_optional: !field.required,
        ..Input::default()
    }));
    for input in &mut inputs {
        input.fault = faults.remove(&input.name);
        match typed.text(&input.name) {
            "" => {}
            text => input.value = text.into(),
        }
    }
    inputs
}

fn ours(name: &str, t: Translator) -> Input {
    Input {
        name: name.into(),
        label: t.get(&format!("link-page-{name}")),
        ..Input::default()
    }
}

fn amount(terms: &LinkTerms, typed: &Typed, t: Translator) -> Input {
    let least = dinars(least(terms));
    let hint = match terms.max_amount.map(dinars) {
        Some(most) => t.with("link-page-between", &[("least", &least), ("most", &most)]),
        None => t.with("link-page-at-least", &[("least", &least)]),
    };
    let suggestions = terms.suggested_amounts.iter().map(|amount| {
        let value = amount.to_string().replace(".00", "");
        Suggestion {
            // Nobody can untick a radio button, so it gives way to an amount that was typed.
            is_chosen: typed.text("suggested") == value && typed.text("amount").is_empty(),
            label: dinars(*amount).replace(".00", ""),
            value,
        }
    });
    Input {
        hint: Some(hint),
        mode: Some("decimal"),
        suggestions: suggestions.collect(),
        ..ours("amount", t)
    }
}
