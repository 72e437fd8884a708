use satim_receipt::{Error, Language, MAX_TEXT_CHARS, Report};

use crate::poppler::{left_of, text_of};

fn month(language: Language) -> Report {
    let mut report = Report::new(language, "Librairie de l’Aurès", "Janvier 2027").column("Jour");
    for heading in [
        "Paiements",
        "Encaissé",
        "Remboursements et annulations",
        "Mis de côté",
        "Net",
    ] {
        report = report.figures(heading);
    }
    report = (0..6).fold(report, |report, _| report.fact("Devise", "DZD"));
    for day in 1..=31 {
        let large = "123\u{202f}456\u{202f}789,00";
        let (day, net) = (format!("{day:02}/01/2027"), format!("{}.50", day * day));
        report = report.row([&day, "1200", large, large, large, &net]);
    }
    report
        .bold_row(["Total", "37200", "", "", "", "10431.50"])
        .note("Chaque mouvement compte à sa date, à l’heure d’Alger. ".repeat(3))
}

#[test]
#[ignore = "needs pdftotext"]
fn a_month_fits_on_one_page_with_its_figures_lined_up_at_the_end() {
    let french = month(Language::French).to_pdf().unwrap();
    let text = text_of(&french, "-layout");
    assert_eq!(text.matches('\u{c}').count(), 1, "{text}");
    assert!(!text.contains("1 / 1"));
    let boxes = text_of(&french, "-bbox");
    assert!(left_of("01/01/2027", &boxes) < 60.0);
    assert!(left_of("961.50", &boxes) < left_of("1.50", &boxes));

    let boxes = text_of(&month(Language::Arabic).to_pdf().unwrap(), "-bbox");
    assert!(left_of("01/01/2027", &boxes) > 480.0);
    assert!(left_of("961.50", &boxes) < 100.0);
    assert!(left_of("961.50", &boxes) < left_of("1.50", &boxes));
}

#[test]
#[ignore = "needs pdftotext"]
fn a_long_table_loses_nothing_and_each_page_has_the_headings_and_its_number() {
    let report = Report::new(Language::English, "Shop", "Results")
        .column("Scenario")
        .column("Seen");
    let words = |row: usize, count: usize| (0..count).map(|n| format!("r{row}w{n}.\n")).collect();
    // One row is taller than a page.
    let count = |row: usize| if row == 20 { 150 } else { 1 + row % 4 };
    let report = (0..60).fold(report, |it, row| {
        it.row([format!("{row}"), words(row, count(row))])
    });
    let text = text_of(&report.to_pdf().unwrap(), "-layout");
    let pages: Vec<_> = text.split_terminator('\u{c}').collect();
    assert!(pages.len() > 3);
    for (page, number) in pages.iter().zip(1..) {
        assert_eq!(page.matches("Scenario").count(), 1, "{page}");
        assert!(
            page.replace(' ', "")
                .contains(&format!("{number}/{}", pages.len()))
        );
    }
    for row in 0..60 {
        let page_of = |n| {
            pages
                .iter()
                .position(|it| it.contains(&format!("r{row}w{n}.")))
                .unwrap()
        };
        let on: Vec<_> = (0..count(row)).map(page_of).collect();
        assert_eq!(on.first() == on.last(), row != 20, "row {row}");
    }
}

#[test]
fn an_odd_report_is_written_or_refused_with_its_cause() {
    let empty = || Report::new(Language::Arabic, "", "");
    assert!(empty().to_pdf().is_ok());
    assert!(empty().column("").row([""]).fact("", "").to_pdf().is_ok());
    let crowded = (0..80).fold(empty(), |it, _| it.figures("Montant"));
    assert!(crowded.row(["1500.00"; 80]).to_pdf().is_ok());

    let error = empty().column("a").row(["1", "2"]).to_pdf().unwrap_err();
    assert!(error.to_string().contains("more cells"));
    let long = empty().column("a").row(["é".repeat(MAX_TEXT_CHARS + 1)]);
    assert!(matches!(long.to_pdf(), Err(Error::TextTooLong)));
}

#[test]
#[ignore = "needs pdftotext"]
fn sentences_wrap_before_an_id_is_cut() {
    let report = (0..5).fold(Report::new(Language::French, "", ""), |it, _| {
        it.column("Titre")
    });
    let (sentence, id) = ("un texte assez long ".repeat(9), "W".repeat(20));
    let report = report.bold_row([&sentence, &sentence, &id, &sentence, &sentence]);
    assert!(text_of(&report.to_pdf().unwrap(), "-raw").contains(&id));
}
