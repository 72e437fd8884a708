//! The manual names all that the binary has. The binary itself is asked what that is.

use std::collections::BTreeSet;

use testkit::{TestDatabase, read_file};

use super::help::all_help;
use super::{assert_says, run};
use crate::harness::{Folder, Shop};

fn words<'a>(text: &'a str, prefix: &str) -> BTreeSet<&'a str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    words
        .filter(|word| {
            word.strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        })
        .collect()
}

/// The keys that a table takes, from the error about one that it does not. None if it is no table.
async fn keys_under(path: &[String]) -> Vec<String> {
    let folder = Folder::empty();
    let nest = |inner: String, key: &String| match key.strip_suffix("[]") {
        Some(list) => format!("{list} = [{{ {inner} }}]"),
        None => format!("{key} = {{ {inner} }}"),
    };
    folder.write(
        "satim.toml",
        path.iter().rev().fold("probe = 1".into(), nest),
    );
    let error = run(&folder, "jobs list", 1).await.stderr;
    let expected = error
        .split_once("unknown field `probe`, expected")
        .map_or("", |(_, expected)| expected);
    expected
        .split('`')
        .skip(1)
        .step_by(2)
        .map(str::to_owned)
        .collect()
}

#[tokio::test]
async fn the_settings_reference_has_a_row_for_every_key_and_no_other() {
    let (mut keys, mut tables) = (BTreeSet::new(), vec![(Vec::new(), keys_under(&[]).await)]);
    while let Some((table, names)) = tables.pop() {
        for name in names {
            let before = tables.len();
            for step in [name.clone(), format!("{name}[]")] {
                let path = [table.clone(), vec![step]].concat();
                let inner = keys_under(&path).await;
                tables.extend((!inner.is_empty()).then_some((path, inner)));
            }
            if tables.len() == before {
                keys.insert(
                    [table.clone(), vec![name]]
                        .concat()
                        .join(".")
                        .replace("[]", ""),
                );
            }
        }
    }
    let reference = read_file("docs/reference/settings.md");
    let first_cells = reference
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let described = first_cells
        .filter(|cell| cell.starts_with('`'))
        .flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let described: BTreeSet<_> = described.map(str::to_owned).collect();
    let on_one_side: Vec<_> = described.symmetric_difference(&keys).collect();
    assert!(on_one_side.is_empty(), "{on_one_side:?}");
}

#[tokio::test]
async fn the_command_reference_names_every_command_and_option() {
    let reference = read_file("docs/reference/cli.md");
    for (command, help) in all_help().await {
        assert_says(&reference, &[&format!("`{command}")]);
        let options = help
            .split_once("Options:")
            .unwrap()
            .1
            .split("\nExample")
            .next()
            .unwrap();
        let missing: Vec<_> = words(options, "--")
            .difference(&words(&reference, "--"))
            .copied()
            .collect();
        assert!(missing.is_empty(), "satim {command}: {missing:?}");
    }
}

#[tokio::test]
async fn every_metric_and_alert_is_in_the_manual_and_the_alerts_use_real_metrics() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let id = shop.create("order-1").await;
    shop.attempt(&id).await;
    shop.gateway.fault_until_cleared(
        satim_simulator::Target::Any,
        satim_simulator::Fault::Http(503),
    );
    shop.server
        .post(&format!("/v1/payments/{id}/sync"), serde_json::json!({}))
        .await;
    let scrape = testkit::eventually_some("a counted error", || async {
        Some(shop.server.get("/metrics").await.text())
            .filter(|scrape| scrape.contains("satim_gateway_errors_total"))
    })
    .await;

    let (rules, manual) = (
        read_file("deploy/alerts.yml"),
        read_file("docs/reference/operations.md"),
    );
    let unknown: Vec<_> = words(&rules, "satim_")
        .difference(&words(&scrape, "satim_"))
        .copied()
        .collect();
    assert!(unknown.is_empty(), "{unknown:?}");
    let metrics = scrape
        .lines()
        .filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
    let alerts = rules
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- alert: "));
    assert_says(&manual, &metrics.chain(alerts).collect::<Vec<_>>());
}
