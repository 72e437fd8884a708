//! Texts in French, Arabic and English, with the shop's own wording laid over them.

mod overrides;
#[cfg(test)]
mod tests;
mod wording;

use std::sync::{Arc, LazyLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use satim::Language;

pub(crate) use overrides::Overrides;
pub(crate) use wording::checkout_wording;

use super::direction::with_numbers_in_order;

type Bundle = FluentBundle<Arc<FluentResource>>;

/// Every language that has texts. The first stands in for any other.
pub(crate) const LANGUAGES: [Language; 3] = [Language::French, Language::Arabic, Language::English];

macro_rules! in_each_language {
    ($file:literal) => {
        [
            include_str!(concat!("../../../locales/fr/", $file)),
            include_str!(concat!("../../../locales/ar/", $file)),
            include_str!(concat!("../../../locales/en/", $file)),
        ]
    };
}

const CHECKOUT: [&str; 3] = in_each_language!("checkout.ftl");
/// The built-in Fluent files. They share one set of keys, so no key may appear in two.
const FILES: &[[&str; 3]] = &[
    CHECKOUT,
    in_each_language!("agency.ftl"),
    in_each_language!("alerts.ftl"),
    in_each_language!("console.ftl"),
    in_each_language!("journal.ftl"),
    in_each_language!("keys.ftl"),
    in_each_language!("moving.ftl"),
    in_each_language!("people.ftl"),
    in_each_language!("bills.ftl"),
    in_each_language!("certify.ftl"),
    in_each_language!("customers.ftl"),
    in_each_language!("details.ftl"),
    in_each_language!("imports.ftl"),
    in_each_language!("links.ftl"),
    in_each_language!("mailing.ftl"),
    in_each_language!("payer.ftl"),
    in_each_language!("sheets.ftl"),
    in_each_language!("statements.ftl"),
    in_each_language!("preferences.ftl"),
];

/// Parsed once, however many merchants there are.
static RESOURCES: LazyLock<Vec<[Arc<FluentResource>; 3]>> = LazyLock::new(|| {
    let parse = |source: &str| FluentResource::try_new(source.to_owned());
    let parse = |source| Arc::new(parse(source).expect("built-in texts are valid Fluent"));
    FILES.iter().map(|file| file.map(parse)).collect()
});
static UNCHANGED: LazyLock<[Arc<Bundle>; 3]> =
    LazyLock::new(|| LANGUAGES.map(|language| Arc::new(built_in(language))));

/// The texts of all languages. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Texts(Arc<Loaded>);

struct Loaded {
    shop: String,
    bundles: [Arc<Bundle>; 3],
}

impl Texts {
    /// `shop` is the value of `{ $shop }`, which every text may use.
    pub(crate) fn load(shop: &str, overrides: &Overrides) -> anyhow::Result<Self> {
        let mut bundles = UNCHANGED.clone();
        for (language, shared) in LANGUAGES.into_iter().zip(&mut bundles) {
            if !overrides.of(language).is_empty() {
                let mut own = built_in(language);
                overrides.apply(language, &mut own)?;
                *shared = Arc::new(own);
            }
        }
        let shop = shop.to_owned();
        Ok(Self(Arc::new(Loaded { shop, bundles })))
    }

    pub(crate) fn of(&self, language: Language) -> Translator<'_> {
        let position = position_of(language);
        Translator {
            language: LANGUAGES[position],
            shop: &self.0.shop,
            bundle: &self.0.bundles[position],
        }
    }
}

fn position_of(language: Language) -> usize {
    let position = LANGUAGES.iter().position(|known| *known == language);
    position.unwrap_or_default()
}

fn built_in(language: Language) -> Bundle {
    let locale = language.as_str().parse().unwrap_or_default();
    let mut bundle = Bundle::new_concurrent(vec![locale]);
    // Only in Arabic does an amount or a name need invisible marks to keep its own direction.
    bundle.set_use_isolating(language == Language::Arabic);
    for file in &*RESOURCES {
        let added = bundle.add_resource(Arc::clone(&file[position_of(language)]));
        added.expect("built-in keys are unique");
    }
    bundle
}

/// The texts of one language. They are plain text: a template escapes them like any other.
#[derive(Clone, Copy)]
pub(crate) struct Translator<'a> {
    language: Language,
    shop: &'a str,
    bundle: &'a Bundle,
}

impl Translator<'_> {
    pub(crate) fn language(&self) -> Language {
        self.language
    }

    /// The value of HTML's `dir` attribute.
    pub(crate) fn direction(&self) -> &'static str {
        if self.language == Language::Arabic {
            "rtl"
        } else {
            "ltr"
        }
    }

    pub(crate) fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// A text with its variables filled in. A missing text is logged, and shown as its key.
    pub(crate) fn with(&self, key: &str, variables: &[(&str, &str)]) -> String {
        let Some(pattern) = self.bundle.get_message(key).and_then(|it| it.value()) else {
            tracing::error!(key, "a text is missing");
            return key.to_owned();
        };
        let mut arguments: FluentArgs = variables.iter().copied().collect();
        arguments.set("shop", self.shop);
        let mut errors = Vec::new();
        let text = self
            .bundle
            .format_pattern(pattern, Some(&arguments), &mut errors);
        if !errors.is_empty() {
            tracing::error!(key, ?errors, "a text is incomplete");
        }
        with_numbers_in_order(text.into_owned(), self.language == Language::Arabic)
    }
}

/// The language that a browser lists first among ours, or French.
pub(crate) fn preferred_language(headers: &axum::http::HeaderMap) -> Language {
    let header = headers.get(axum::http::header::ACCEPT_LANGUAGE);
    let ranges = header
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    let mut primary_tags = ranges
        .split(',')
        .filter_map(|range| range.trim().split(['-', ';']).next());
    primary_tags
        .find_map(|tag| tag.parse().ok())
        .unwrap_or_default()
}
