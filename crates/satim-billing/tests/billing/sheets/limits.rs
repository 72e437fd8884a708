//! Files that are too much, or that are no sheets.

use satim_billing::limits::{MAX_CELL_CHARS, MAX_SHEET_BYTES, MAX_SHEET_ROWS};
use satim_billing::sheet::{Sheet, Unreadable};

use super::{bills, ods, ods_cell, ods_row, refusal, utf16, xlsx, xlsx_cell, zipped};

#[test]
fn the_last_row_that_is_allowed_may_have_a_title_above_it_and_a_total_below() {
    let rows = String::from_iter((0..MAX_SHEET_ROWS).map(|it| format!("{it};50\n")));
    let file = format!("Frais\nRéf;Montant\n{rows}Total;5000000\n");
    assert!(Sheet::read(file.as_bytes(), None).is_ok());
    assert_eq!(refusal(file + "more;50\n"), Unreadable::TooManyRows);
    assert_eq!(
        refusal(vec![b'\n'; MAX_SHEET_BYTES + 1]),
        Unreadable::TooLarge
    );
}

#[test]
fn a_sparse_grid_costs_only_its_filled_cells() {
    let header = xlsx_cell("A1", "Réf") + &xlsx_cell("IV1", "Montant");
    let last = xlsx_cell("A1048576", "Z") + &xlsx_cell("IV1048576", "100");
    let rows = format!(r#"<row>{header}</row><row>{last}<c r="XFD1048576"/></row>"#);
    assert_eq!(bills(xlsx(&rows)), ["1048576|Z|100.00||"]);
    let far = format!("<row>{}</row>", xlsx_cell("XFD9", "x"));
    assert_eq!(
        refusal(xlsx(&far)),
        Unreadable::TooManyColumns {
            cell: "XFD9".into()
        }
    );
}

#[test]
fn repeats_cannot_make_a_small_file_large() {
    let repeated = |rows: u32, columns: u32, text: &str| {
        let attribute = format!(r#"-cell table:number-columns-repeated="{columns}" "#);
        let cell = ods_cell(text).replacen("-cell ", &attribute, 1);
        let row = format!(
            r#"<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>"#
        );
        refusal(ods(&row))
    };
    assert_eq!(repeated(u32::MAX, u32::MAX, ""), Unreadable::Empty);
    assert_eq!(repeated(u32::MAX, 1, "x"), Unreadable::TooManyRows);
    assert_eq!(
        repeated(1, u32::MAX, "x"),
        Unreadable::TooManyColumns { cell: "IW1".into() }
    );
    assert_eq!(
        repeated(u32::MAX, 200, &"x".repeat(MAX_CELL_CHARS)),
        Unreadable::TooMuchContent
    );
}

#[test]
fn an_archive_is_held_to_its_size_whatever_it_says_of_itself() {
    // The unpacked size is 24 bytes into the last entry of the directory.
    let stating = |size: u32, mut file: Vec<u8>| {
        let entry = file.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        refusal(file)
    };
    let (long, deep) = ("x".repeat(2 << 20), "<a>".repeat(1000));
    for workbook in [xlsx, ods] {
        assert_eq!(stating(1 << 30, workbook("")), Unreadable::TooLargeUnpacked);
        assert_eq!(refusal(workbook(&long)), Unreadable::TooMuchContent);
        let understated = stating(100, workbook(&long));
        assert!(matches!(
            understated,
            Unreadable::TooMuchContent | Unreadable::Damaged
        ));
    }
    assert_eq!(refusal(ods(&deep)), Unreadable::Damaged);
    let cell = ods_row(&["", &long[..20_000]]);
    assert_eq!(
        refusal(ods(&cell)),
        Unreadable::CellTooLong { cell: "B1".into() }
    );
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    let old = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
    let locked = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>";
    for (file, cause) in [
        (Vec::new(), Unreadable::Empty),
        (b";;\r\n;;\r\n".into(), Unreadable::Empty),
        (b"%PDF-1.7".into(), Unreadable::Pdf),
        (b"\xff\xd8\xff\xe0".into(), Unreadable::Image),
        (old.into(), Unreadable::OldFormat),
        (
            [&old[..], &utf16("EncryptedPackage")].concat(),
            Unreadable::Password,
        ),
        (
            zipped(&[("mimetype", ""), ("META-INF/manifest.xml", locked)]),
            Unreadable::Password,
        ),
        (
            zipped(&[("_rels/.rels", ""), ("word/document.xml", "")]),
            Unreadable::NotASheet,
        ),
        (b"<html><table>".into(), Unreadable::NotASheet),
        (xlsx("")[..300].into(), Unreadable::Damaged),
        (b"\xef\xbb\xbfR\xe9f;Montant".into(), Unreadable::Encoding),
    ] {
        assert_eq!(refusal(&file), cause, "{}", file.escape_ascii());
    }
}
