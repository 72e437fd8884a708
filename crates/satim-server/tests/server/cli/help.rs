//! `--help`, wrong usage and completions.

use super::{assert_says, run};
use crate::harness::Folder;

/// The help of every command, by its words after `satim`.
pub(super) async fn all_help() -> Vec<(String, String)> {
    let folder = Folder::empty();
    let (mut found, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(command) = waiting.pop() {
        let help = run(&folder, &format!("{command} --help"), 0).await.stdout;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        waiting.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}").trim().into()),
        );
        found.push((command, help));
    }
    found
}

#[tokio::test]
async fn every_command_has_an_example() {
    let all = all_help().await;
    assert!(all.iter().any(|(command, _)| command == "gateway refund"));
    for (command, help) in all {
        let examples = help
            .split_once("\nExample")
            .map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("satim {command}")), "{help}");
    }
}

#[tokio::test]
async fn wrong_usage_exits_with_2_and_says_what_is_wrong() {
    let folder = Folder::empty();
    for (line, cause) in [
        ("", "Usage"),
        ("gateway refund abc", "--amount"),
        ("payments list --status payed", "partially_refunded"),
        ("reconcile --from 01/02/2027", "2027-01-15"),
        ("jobs replay", "required"),
        ("jobs replay job_1 --dead", "cannot be used with"),
        ("backup", "FILE"),
    ] {
        assert_says(&run(&folder, line, 2).await.stderr, &[cause]);
    }
}

#[tokio::test]
async fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&Folder::empty(), &format!("completions {shell}"), 0)
            .await
            .stdout;
        assert_says(&script, &["reconcile", "pre-auth"]);
    }
}
