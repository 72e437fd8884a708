use testkit::{files_under, read_file};

const NOT_RUST: [&str; 8] = [
    "json", "nginx", "php", "python", "sh", "text", "toml", "yaml",
];

#[test]
fn all_rust_in_the_manual_is_compiled() {
    let compiled = read_file("crates/testkit/src/lib.rs");
    let sdk_guide = read_file("crates/satim/GUIDE");
    let pages = files_under("docs").into_iter().chain(["README.md".into()]);
    for page in pages.filter(|path| path.ends_with(".md")) {
        let text = read_file(&page);
        for block in text.split("```").skip(1).step_by(2) {
            let language = block.lines().next().unwrap();
            if NOT_RUST.contains(&language) {
                continue;
            }
            assert!(
                ["rust", "rust,no_run"].contains(&language),
                "{page} has a block of {language:?}"
            );
            assert!(
                text == sdk_guide || compiled.contains(&format!("../{page}")),
                "add {page} to the doctests in testkit's lib.rs"
            );
        }
    }
}
