//! CSV and "Unicode text".

use encoding_rs::{WINDOWS_1252, WINDOWS_1256};
use satim_billing::sheet::{Cause, Role, Sheet, Unreadable};

use super::{bills, faults, read, refusal, utf16};

const FRENCH: &str = "\
Club El Djazaïr : cotisations;;;;\r
;;;;\r
\r
Matricule;Nom;Prénom;Montant (DA);Date d’échéance\r
0007;Benaïssa;Hélène;18\u{a0}500,00 DA;03/02/2030\r
;;;;\r
0008;\"Ould; Saïd\";;900;28/02/2030\r
;Total;;19\u{a0}400,00 DA;\r
";

#[test]
fn every_way_of_saving_a_french_list_gives_the_same_bills() {
    let wanted = [
        "5|0007|18500.00|2030-02-03|Benaïssa Hélène",
        "7|0008|900.00|2030-02-28|Ould; Saïd",
    ];
    let with_tabs = FRENCH.replace(';', "\t").replace("Ould\t", "Ould;");
    let files = [
        WINDOWS_1252.encode(FRENCH).0.into_owned(),
        FRENCH.into(),
        format!("\u{feff}{FRENCH}").into(),
        format!("sep=;\r\n{FRENCH}").into(),
        FRENCH.replace("\r\n", "\n").into(),
        FRENCH.replace("\r\n", "\r").into(),
        FRENCH.trim_end().into(),
        utf16(&with_tabs),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(bills(file), wanted, "file {index}");
    }
}

#[test]
fn an_arabic_list_is_read_in_each_of_its_encodings() {
    let list =
        "رقم التسجيل;اللقب;الاسم;المبلغ المستحق;آخر أجل\n0007;بن عيسى;ليلى;18500 دج;3 فيفري 2030\n";
    let wanted = ["2|0007|18500.00|2030-02-03|بن عيسى ليلى"];
    assert_eq!(bills(WINDOWS_1256.encode(list).0), wanted);
    let digits = list
        .replace("0007", "٠٠٠٧")
        .replace("18500", "\u{200f}١٨٬٥٠٠٫٠٠");
    assert_eq!(
        bills(utf16(&digits.replace("3 فيفري 2030", "٠٣/٠٢/٢٠٣٠"))),
        wanted
    );
}

#[test]
fn few_letters_are_enough_to_tell_the_encoding() {
    let french = [
        "Hélène",
        "Aïcha",
        "Benaïssa",
        "Élise",
        "François",
        "Noël",
        "Aït Saïd",
        "Lætitia",
    ];
    let arabic = [
        "محمد",
        "فاطمة الزهراء",
        "عبد القادر",
        "ياسين",
        "آمال",
        "خديجة",
    ];
    for (encoding, names) in [(WINDOWS_1252, &french[..]), (WINDOWS_1256, &arabic[..])] {
        for name in names {
            for header in ["reference;name;amount", "Référence;Nom;Montant"] {
                let file = format!("{header}\r\n1;{name};100\r\n");
                assert_eq!(
                    bills(encoding.encode(&file).0),
                    [format!("2|1|100.00||{name}")],
                    "{header}"
                );
            }
        }
    }
}

#[test]
fn a_row_has_the_number_that_the_spreadsheet_shows() {
    let file = "invoice,description,amount\n\n=\"001\",\"two\nlines\",100\n\n\nB,,\n";
    let (bills, faults) = read(file);
    let (row, bill) = &bills[0];
    assert_eq!(
        (*row, &*bill.reference, bill.description.as_deref()),
        (3, "001", Some("two\nlines"))
    );
    assert_eq!(faults, [(6, Cause::MissingAmount)]);
}

#[test]
fn a_line_whose_values_may_have_moved_is_refused() {
    assert_eq!(
        faults("reference,amount\nA,1500,50\n"),
        [(2, Cause::ExtraCells)]
    );
    let unclosed = "reference;name;amount\nA;\"Ali;100\nB;Omar;200\n";
    assert_eq!(refusal(unclosed), Unreadable::OpenQuote { row: 2 });
}

#[test]
fn totals_notes_and_repeated_headers_are_no_bills() {
    let file = "Réf;Nom;Montant\nClasse 1 A;;\nA;Ali;100\nB;Total Énergies;200\nSous-total;;300\n\
                Réf;Nom;Montant\nC;Omar;400\n;;700\n-;-;/\n";
    assert_eq!(
        bills(file),
        [
            "3|A|100.00||Ali",
            "4|B|200.00||Total Énergies",
            "7|C|400.00||Omar"
        ]
    );
    let sheet = Sheet::read(file.as_bytes(), None).unwrap();
    let mut rows = sheet.rows(&sheet.recognised());
    assert_eq!(rows.by_ref().count(), 3);
    assert_eq!(rows.skipped(), [2, 5, 6, 8, 9]);
}

#[test]
fn a_total_is_no_bill_even_with_something_for_a_reference() {
    let above = "Réf;Nom;Montant\n1;Ali;100\n2;Omar;200\n";
    for (row, count) in [
        ("3;Total;300", 2),
        ("Net à payer;;300", 2),
        ("المبلغ الكلي;;300", 2),
        ("3;Nadia;300", 3),
        ("3;Total Énergies;300", 3),
        ("3;;300", 3),
        ("Cantine;;250", 3),
    ] {
        assert_eq!(bills(format!("{above}{row}")).len(), count, "{row}");
    }
    assert_eq!(bills("Réf;Montant\nA;100\nB;200\nC;300").len(), 3);
}

#[test]
fn a_row_that_may_be_a_debt_is_never_skipped() {
    let above = "Réf;Nom;Montant\nA;Ali;100\nB;Omar;200\n";
    for (row, cause) in [
        (";;250", Cause::MissingReference),
        (";Nadia;300", Cause::MissingReference),
        (";Total Énergies;250", Cause::UnclearTotal),
        ("3;Total;250", Cause::UnclearTotal),
        ("C;Nadia;", Cause::MissingAmount),
    ] {
        assert_eq!(faults(format!("{above}{row}")), [(4, cause)], "{row}");
    }
}

#[test]
fn a_column_is_chosen_only_when_one_alone_can_be_meant() {
    let numbered = "N°;N° facture;Montant / المبلغ\n1;F-9;100\n2;F-4;200\n";
    assert_eq!(bills(numbered), ["2|F-9|100.00||", "3|F-4|200.00||"]);
    let missing = Cause::MissingColumn { role: Role::Amount };
    assert_eq!(
        faults("Titre\nRéférence;Nom;Combien\nA;Ali;100\n"),
        [(2, missing)]
    );
    assert_eq!(faults("Référence;Montant\n"), [(1, Cause::NoBills)]);

    let file = "Référence;Montant;Reste\nA;1000;400\n";
    let (role, columns) = (Role::Amount, vec!["Montant (B)".into(), "Reste (C)".into()]);
    assert_eq!(faults(file), [(1, Cause::SeveralColumns { role, columns })]);
    let sheet = Sheet::read(file.as_bytes(), None).unwrap();
    let mut mapping = sheet.recognised();
    mapping.set(role, Some(2));
    let (_, bill) = sheet.rows(&mapping).next().unwrap().unwrap();
    assert_eq!(bill.amount.to_string(), "400.00");
}
