//! Whatever is written is read back, and nothing panics.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use satim_billing::import::example_sheet;
use satim_billing::sheet::Sheet;

use super::{bills, ods, ods_row, rows_of, utf16, xlsx, xlsx_cell};

const PIECES: &[&str] = &[
    ";",
    ";",
    ";",
    "\n",
    "\r",
    "\"",
    ",",
    ".",
    " ",
    "/",
    "-",
    ":",
    "0",
    "1",
    "31",
    "2030",
    "99999999999999999999",
    "١٢",
    "é",
    "ال",
    "\u{200f}",
    "\u{301}",
    "DA",
    "Total",
    "mai",
    "Réf",
    "Montant",
    "=\"",
    "#",
    "E+",
    "@",
    "+213",
    "sep=",
];
const TAGS: &[&str] = &[
    "<row>",
    "</row>",
    r#"<row r="0">"#,
    r#"<c r="A1">"#,
    r#"<c t="s">"#,
    r#"<c t="d">"#,
    r#"<c s="99">"#,
    "<c>",
    "</c>",
    "<v>1e999</v>",
    "<v>-7</v>",
    "<v>NaN</v>",
    "<is><t>é</t></is>",
    "&x;",
    "<",
    "<![CDATA[",
    "<table:table-row>",
    "</table:table-row>",
    r#"<table:table-row table:number-rows-repeated="4294967295"/>"#,
    r#"<table:table-cell office:value="1e308"/>"#,
    r#"<table:table-cell office:value="NaN"/>"#,
    r#"<table:table-cell office:date-value="é"/>"#,
    r#"<table:table-cell table:number-columns-repeated="4294967295"/>"#,
];

fn jumble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..40).prop_map(|it| it.concat())
}

fn read_or_refuse(file: &[u8]) {
    if let Ok(sheet) = Sheet::read(file, None) {
        let (bills, faults) = rows_of(&sheet);
        assert!(
            bills.len() + faults.len() > 0,
            "a sheet gives a bill or a message"
        );
    }
}

fn written(centimes: u64, style: usize) -> String {
    let (thousands, units, rest) = (centimes / 100_000, centimes / 100 % 1000, centimes % 100);
    match style {
        0 => format!("{thousands}{units:03}.{rest:02}"),
        1 => format!("{thousands}\u{202f}{units:03},{rest:02} DA"),
        _ => format!("{thousands},{units:03}.{rest:02}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_format_gives_back_the_bills_that_were_written(
        list in vec((100_000..100_000_000_u64, 0..3_usize, 1..=28, 1..=12, "[A-Zé][a-zبو'&<\";,]{1,8}"), 1..6),
        separator in select(&b";,\t"[..]),
    ) {
        let mut rows = vec![["Référence", "Nom", "Montant", "Échéance"].map(String::from).to_vec()];
        let mut wanted = Vec::new();
        for (row, (centimes, style, day, month, name)) in (2..).zip(list) {
            wanted.push(format!("{row}|00{row}|{}|2030-{month:02}-{day:02}|{name}", written(centimes, 0)));
            rows.push(vec![format!("00{row}"), name, written(centimes, style), format!("{day}/{month}/2030")]);
        }
        let mut text = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        rows.iter().try_for_each(|it| text.write_record(it)).unwrap();
        let text = String::from_utf8(text.into_inner().unwrap()).unwrap();
        let open = String::from_iter(rows.iter().map(|it| ods_row(&Vec::from_iter(it.iter().map(String::as_str)))));
        for file in [utf16(&text), text.into(), ods(&open), example_sheet(&rows, false).unwrap()] {
            prop_assert_eq!(&bills(file), &wanted);
        }
    }

    #[test]
    fn no_text_panics(texts in vec(jumble(PIECES), 8), bytes in vec(any::<u8>(), 0..200)) {
        read_or_refuse(&bytes);
        for text in texts {
            read_or_refuse(text.as_bytes());
            read_or_refuse(format!("Réf;Montant;Échéance;Nom;Tél;Mail;Objet;Langue\n{text}").as_bytes());
        }
    }

    #[test]
    fn no_workbook_panics(tags in jumble(TAGS), place in any::<Index>(), byte in any::<u8>()) {
        let excel = format!("<row>{}{}</row>", xlsx_cell("A1", "Réf"), xlsx_cell("B1", "Montant"));
        for mut file in [xlsx(&(excel + &tags)), ods(&(ods_row(&["Réf", "Montant"]) + &tags))] {
            read_or_refuse(&file);
            *place.get_mut(&mut file) = byte;
            read_or_refuse(&file);
        }
    }
}
