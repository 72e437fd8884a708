use testkit::{files_under, read_file};

#[test]
fn all_rust_in_the_manual_is_compiled() {
    let compiled = read_file("crates/testkit/src/lib.rs");
    let sdk_guide = read_file("crates/satim/GUIDE");
    let pages = files_under("docs").into_iter().chain(["README.md".into()]);
    for page in pages.filter(|path| path.ends_with(".md")) {
        let text = read_file(&page);
        for fence in text.lines().filter(|line| line.contains("```rust")) {
            assert!(!fence.contains("ignore"), "{page} has {fence}");
            assert!(
                text == sdk_guide || compiled.contains(&format!("../{page}")),
                "add {page} to the doctests in testkit's lib.rs"
            );
        }
    }
}
