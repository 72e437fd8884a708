use std::collections::BTreeSet;
use std::path::Path;

use super::*;

fn keys(source: &str) -> BTreeSet<&str> {
    let starts_entry = |line: &&str| line.starts_with(|c: char| c.is_ascii_lowercase());
    let entries = source.lines().filter(starts_entry);
    entries
        .filter_map(|line| Some(line.split_once(" =")?.0))
        .collect()
}

fn load(overrides: &str) -> anyhow::Result<Texts> {
    Texts::load("Aurès", &toml::from_str(overrides).unwrap())
}

fn read_all(directory: &Path, text: &mut String) {
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            read_all(&path, text);
        } else {
            text.push_str(&std::fs::read_to_string(path).unwrap());
        }
    }
}

#[test]
fn the_three_languages_have_the_same_keys_and_variables() {
    let bundles = LANGUAGES.map(built_in);
    for [french, arabic, english] in FILES {
        assert_eq!(keys(french), keys(arabic));
        assert_eq!(keys(french), keys(english));
        for key in keys(french) {
            let [french, arabic, english] = bundles.each_ref().map(|bundle| {
                let variables = overrides::variables(bundle, key).unwrap();
                variables
                    .iter()
                    .map(ToString::to_string)
                    .collect::<BTreeSet<_>>()
            });
            assert_eq!(french, arabic, "{key}");
            assert_eq!(french, english, "{key}");
        }
    }
}

#[test]
fn every_key_that_a_template_asks_for_exists() {
    let mut templates = String::new();
    read_all(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("templates"),
        &mut templates,
    );
    let calls: Vec<_> = templates.split("t.get(\"").skip(1).collect();
    assert!(calls.len() > 20);
    let bundle = built_in(Language::French);
    for key in calls.iter().filter_map(|call| call.split('"').next()) {
        assert!(bundle.has_message(key), "{key}");
    }
}

#[test]
fn an_override_replaces_one_text_in_one_language() {
    let texts = load("fr.checkout-pay = \"Régler { $shop }\\r\\n  = vite\"").unwrap();
    assert_eq!(
        texts.of(Language::French).get("checkout-pay"),
        "Régler Aurès\n= vite"
    );
    assert_eq!(texts.of(Language::French).get("amount"), "Montant");
    assert_eq!(texts.of(Language::English).get("checkout-pay"), "Pay");
}

#[test]
fn a_faulty_override_is_refused_with_its_key_and_cause() {
    for (line, expected) in [
        ("en.pay = 'Go'", "checkout.texts.en.pay: there is no text"),
        (
            "ar.amount = '{ oops'",
            "checkout.texts.ar.amount: is empty, has an unmatched brace",
        ),
        ("fr.amount = ' '", "checkout.texts.fr.amount: is empty"),
        (r#"fr.amount = '{ "\u000é" }'"#, "backslash"),
        ("fr.mail-body = '{ $total }'", "$total"),
    ] {
        let error = format!("{:#}", load(line).err().unwrap());
        assert!(error.contains(expected), "{error}");
    }
    assert!(load("fr.mail-body = '{ $amount }'").is_ok());
}

#[test]
fn a_browser_gets_the_first_of_its_languages_that_we_have() {
    for (header, expected) in [
        ("de-DE, ar-DZ;q=0.9, en;q=0.8", Language::Arabic),
        ("en;q=0.9", Language::English),
        ("*", Language::French),
    ] {
        let header = (axum::http::header::ACCEPT_LANGUAGE, header.parse().unwrap());
        assert_eq!(
            preferred_language(&[header].into_iter().collect()),
            expected
        );
    }
}
