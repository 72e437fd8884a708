//! The checkout's texts in the merchant form. The usual ones and those that the merchant has
//! reworded each have a field, and any other is chosen from a list.

use satim::Language;

use super::draft::Draft;
use super::mistake::Mistake;
use crate::settings::merchant::Document;
use crate::text::i18n::{LANGUAGES, checkout_wording};
use crate::web::console::visit::Visit;

const USUAL: [&str; 3] = ["checkout-pay", "terms-sale-body", "terms-payment-body"];
const EXCERPT_CHARS: usize = 48;

/// The texts of one language.
pub(super) struct Wording {
    pub language: Language,
    pub name: String,
    /// Begins the name of each of its fields.
    pub prefix: String,
    pub fields: Vec<Text>,
    pub others: Vec<Text>,
}

pub(super) struct Text {
    pub key: &'static str,
    pub field: String,
    pub built_in: String,
}

impl Wording {
    pub(super) fn of(visit: &Visit, language: Language, documents: [&Document; 2]) -> Self {
        let texts = checkout_wording(language).into_iter();
        let texts = texts.map(|(key, built_in)| Text {
            key,
            field: field(language, key),
            built_in,
        });
        let (mut fields, others): (Vec<_>, _) = texts.partition(|text| {
            text.is_usual() || documents.iter().any(|it| it.get(&text.field).is_some())
        });
        fields.sort_by_key(|text| !text.is_usual());
        let texts = &visit.console.service.texts;
        Self {
            language,
            name: texts.of(language).get("console-own-language"),
            prefix: field(language, ""),
            fields,
            others,
        }
    }
}

impl Text {
    pub(super) fn is_usual(&self) -> bool {
        USUAL.contains(&self.key)
    }

    pub(super) fn excerpt(&self) -> String {
        match self.built_in.char_indices().nth(EXCERPT_CHARS) {
            Some((end, _)) => format!("{}…", &self.built_in[..end]),
            None => self.built_in.clone(),
        }
    }

    pub(super) fn rows(&self) -> usize {
        (self.built_in.lines().count() + self.built_in.chars().count() / 40).min(8)
    }
}

fn field(language: Language, key: &str) -> String {
    format!("checkout.texts.{language}.{key}")
}

/// Of every text that can be reworded, in every language.
pub(super) fn keys() -> impl Iterator<Item = String> {
    LANGUAGES.into_iter().flat_map(|language| {
        let texts = checkout_wording(language).into_iter();
        texts.map(move |(key, _)| field(language, key))
    })
}

/// Each language has a list from which to choose one more text, and a field for its new wording.
pub(super) fn read_additions(visit: &Visit, draft: &mut Draft) {
    for language in LANGUAGES {
        let (list, wording) = (field(language, "other"), field(language, "other-text"));
        let (chosen, text) = (field(language, visit.field(&list)), visit.field(&wording));
        if text.is_empty() {
            continue;
        }
        if keys().any(|key| key == chosen) {
            draft
                .document
                .set(&chosen, Some(text.replace('\r', "").into()));
        } else {
            draft
                .mistakes
                .push(Mistake::new(&wording, "no-text-chosen"));
        }
    }
}
