use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail, ensure};
use fluent_bundle::{FluentArgs, FluentError, FluentResource};
use satim::Language;
use serde::Deserialize;

use super::Bundle;

/// The shop's own wording, by language and key: `[checkout.texts.fr]` and its siblings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Overrides {
    fr: BTreeMap<String, String>,
    ar: BTreeMap<String, String>,
    en: BTreeMap<String, String>,
}

impl Overrides {
    pub(crate) fn of(&self, language: Language) -> &BTreeMap<String, String> {
        match language {
            Language::Arabic => &self.ar,
            Language::English => &self.en,
            _ => &self.fr,
        }
    }

    /// Fails now on any text that would otherwise fail in front of a customer.
    pub(super) fn apply(&self, language: Language, bundle: &mut Bundle) -> anyhow::Result<()> {
        for (key, text) in self.of(language) {
            replace(bundle, key, text)
                .with_context(|| format!("checkout.texts.{language}.{key}"))?;
        }
        Ok(())
    }
}

fn replace(bundle: &mut Bundle, key: &str, text: &str) -> anyhow::Result<()> {
    let available = variables(bundle, key).context("there is no text with this key")?;
    // Fluent's parser panics when it quotes such an escape in its error.
    let mut escapes = text
        .split('\\')
        .skip(1)
        .filter(|rest| rest.starts_with(['u', 'U']));
    ensure!(
        !text.contains('{') || escapes.all(|rest| rest.bytes().take(7).all(|it| it.is_ascii())),
        "has a backslash and a u, followed too closely by a letter that is not ASCII"
    );
    let source: String = text
        .trim()
        .lines()
        .map(|line| format!("\n    {}", line.trim()))
        .collect();
    let resource = FluentResource::try_new(format!("{key} ={source}\n")).map_err(|_| {
        anyhow!(
            "is empty, has an unmatched brace, or has a line that starts with `*`, `[` or `.`; \
             write such a character as {{\"*\"}}"
        )
    })?;
    bundle.add_resource_overriding(resource.into());
    let used = variables(bundle, key).unwrap_or_default();
    if let Some(unknown) = used.iter().find(|variable| !available.contains(variable)) {
        bail!("cannot be filled in ({unknown})");
    }
    Ok(())
}

/// What a text needs besides `$shop`, found by formatting it with nothing else.
pub(super) fn variables(bundle: &Bundle, key: &str) -> Option<Vec<FluentError>> {
    let pattern = bundle.get_message(key)?.value()?;
    let arguments = FluentArgs::from_iter([("shop", "")]);
    let mut missing = Vec::new();
    bundle.format_pattern(pattern, Some(&arguments), &mut missing);
    Some(missing)
}
