//! `docs/ARCHITECTURE.md` lists each crate's modules from the top down, and imports follow it.

use std::collections::BTreeSet;

use testkit::{files_under, read_file};

const MAX_MODULES: usize = 10;

#[test]
fn the_server_s_imports_go_downward() {
    assert_layered("satim-server");
}

#[test]
fn the_payments_imports_go_downward() {
    assert_layered("satim-payments");
}

#[test]
fn the_billing_s_imports_go_downward() {
    assert_layered("satim-billing");
}

#[test]
fn the_simulator_s_imports_go_downward() {
    assert_layered("satim-simulator");
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let code = "use crate::{a::{b, c}, D,\n e};\n// crate::f\nlet _ = crate::g::h(super::i, super::super::j);";
    assert_eq!(
        Vec::from_iter(names_from_root(code, 2)),
        ["D", "a", "e", "g", "j"]
    );
}

fn assert_layered(name: &str) {
    let source = format!("crates/{name}/src");
    let layers = documented_layers(&source);
    let (mut modules, mut root) = (Vec::new(), String::new());
    for file in files_under(&source) {
        let path = file[source.len() + 1..]
            .trim_end_matches(".rs")
            .trim_end_matches("/mod");
        match path {
            "lib" | "main" => root = read_file(&file),
            _ => modules.push((path.to_owned(), read_file(&file))),
        }
    }
    let top = |path: &str| path.split('/').next().unwrap().to_owned();
    let real: BTreeSet<_> = modules.iter().map(|(path, _)| top(path)).collect();
    assert_eq!(
        real,
        layers.iter().cloned().collect(),
        "the table for {name}"
    );
    assert!(real.len() <= MAX_MODULES);

    let level = |module: &str| layers.iter().position(|layer| layer == module);
    for (path, code) in &modules {
        for import in names_from_root(code, path.split('/').count()) {
            let theirs = level(&import).or_else(|| level(exporter(&root, &import)?));
            assert!(
                theirs >= level(&top(path)),
                "{source}/{path} imports {import}, which is not from a module below it"
            );
        }
    }
}

/// The first cells of the table under the heading that names this folder.
fn documented_layers(source: &str) -> Vec<String> {
    let page = read_file("docs/ARCHITECTURE.md");
    let section = page.split_once(&format!("### `{source}`")).unwrap().1;
    let lines = section.lines().take_while(|line| !line.starts_with('#'));
    let cells = lines.filter_map(|line| line.strip_prefix("| `")?.split(['/', '.']).next());
    cells.map(str::to_owned).collect()
}

/// The module from which the crate's root re-exports this name.
fn exporter<'a>(root: &'a str, name: &str) -> Option<&'a str> {
    root.split("pub use ").skip(1).find_map(|statement| {
        let (module, names) = statement.split(';').next()?.split_once("::")?;
        let mut names = names.split(|c| !is_in_name(c));
        names.any(|it| it == name).then_some(module)
    })
}

/// What a module at this depth takes from its crate's root.
fn names_from_root(code: &str, depth: usize) -> BTreeSet<String> {
    // In a file's own tests, `super` is the file.
    let lines = code.lines().take_while(|line| *line != "mod tests {");
    let lines = lines.filter(|line| !line.trim().starts_with("//"));
    let code = lines
        .collect::<String>()
        .replace(&"super::".repeat(depth), "crate::");
    let first_name = |path: &str| {
        path.trim()
            .chars()
            .take_while(|&c| is_in_name(c) || c == '*')
            .collect()
    };
    let mut names = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        if !path.starts_with('{') {
            names.insert(first_name(path));
            continue;
        }
        let mut nesting = 0;
        for (at, mark) in path.match_indices(['{', '}', ',', ';']) {
            match mark {
                ";" => break,
                "{" => nesting += 1,
                "}" => nesting -= 1,
                _ => {}
            }
            if nesting == 1 && mark != "}" {
                names.insert(first_name(&path[at + 1..]));
            }
        }
    }
    names.remove("");
    names
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
