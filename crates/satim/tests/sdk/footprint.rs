use std::process::Command;

#[test]
fn a_shop_that_adds_the_sdk_gets_none_of_the_service_s_heavy_crates() {
    let arguments = [
        "tree",
        "--offline",
        "--package",
        "satim",
        "--edges",
        "normal",
        "--prefix",
        "none",
        "--format",
        "{p}",
    ];
    let mut cargo = Command::new(env!("CARGO"));
    let tree = cargo
        .args(arguments)
        .env("CARGO_RESOLVER_FEATURE_UNIFICATION", "selected")
        .output()
        .unwrap();
    let tree = String::from_utf8(tree.stdout).unwrap();
    let crates: Vec<_> = tree
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert!(crates.contains(&"reqwest"), "{tree}");
    for heavy in [
        "sqlx",
        "libsqlite3-sys",
        "redis",
        "axum",
        "krilla",
        "satim-inbox",
    ] {
        assert!(!crates.contains(&heavy), "{heavy}");
    }
}
