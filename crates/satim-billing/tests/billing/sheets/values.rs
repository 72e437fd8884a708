//! What one cell can say.

use satim::Language;
use satim_billing::NewBill;
use satim_billing::sheet::Cause;
use satim_billing::typed::amount::Unclear;

use super::{faults, read};

/// The bill of a row that has `value` under `header`.
fn with(header: &str, value: &str) -> Result<NewBill, Cause> {
    let mut cells = vec![("reference", "A"), ("amount", "100")];
    cells.retain(|it| it.0 != header);
    cells.push((header, value));
    let (headers, values): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
    let (mut bills, mut faults) = read(format!("{}\n{}", headers.join("\t"), values.join("\t")));
    faults
        .pop()
        .map_or_else(|| Ok(bills.remove(0).1), |it| Err(it.1))
}

#[test]
fn a_date_is_read_with_its_day_or_its_year_first() {
    for date in [
        "03/02/2030",
        "3/2/30",
        "3.2.2030",
        "03-02-2030 00:00",
        "2030-02-03",
        "2030/02/03",
        "2030-02-03T00:00:00",
        "03-févr.-30",
        "dimanche 3 février 2030",
        "February 3rd, 2030",
        "٣ فبراير ٢٠٣٠",
    ] {
        let due_on = with("due", date).map(|it| it.due_on);
        assert_eq!(due_on, Ok(Some(jiff::civil::date(2030, 2, 3))), "{date}");
    }
    assert_eq!(with("due", "-").unwrap().due_on, None);
}

#[test]
fn one_date_with_its_month_first_puts_the_others_in_doubt() {
    let file = "ref;amount;due\nA;100;02/03/2030\nB;100;03/03/2030\nC;100;02/25/2030\n";
    let doubt = Cause::AmbiguousDate { proof_row: 4 };
    assert_eq!(faults(file), [(2, doubt), (4, Cause::MonthFirst)]);
}

#[test]
fn details_are_stored_as_they_are_meant() {
    let phone = |typed| with("tél", typed).unwrap().customer.phone.unwrap();
    assert_eq!(
        [phone("550000001"), phone("٠٥٥٠ ٠٠ ٠٠ ٠١")],
        ["0550000001"; 2]
    );
    let email = with("courriel", " mailto:a@example.dz")
        .unwrap()
        .customer
        .email;
    assert_eq!(email.as_deref(), Some("a@example.dz"));
    let name = with("nom", "He\u{301}le\u{300}ne   B")
        .unwrap()
        .customer
        .name;
    assert_eq!(name.as_deref(), Some("Hélène B"));
    assert_eq!(
        with("langue", "العربية").unwrap().language,
        Language::Arabic
    );
}

#[test]
fn each_bad_value_is_refused_for_its_own_cause() {
    let (whole, rest) = ("18".into(), "500".into());
    for (header, value, cause) in [
        (
            "amount",
            "18.500",
            Cause::Amount(Unclear::Ambiguous { whole, rest }),
        ),
        ("amount", "-100", Cause::Amount(Unclear::NotPositive)),
        ("amount", "100 €", Cause::Amount(Unclear::Unreadable)),
        ("amount", "#VALEUR!", Cause::ErrorCell),
        ("amount", "#####", Cause::ErrorCell),
        ("reference", "1,23457E+15", Cause::ReferenceIsRounded),
        ("reference", "03-janv", Cause::ReferenceIsDate),
        ("reference", &"R".repeat(101), Cause::TooLong { most: 100 }),
        ("due", "30/02/2030", Cause::NoSuchDate),
        ("due", "03/02/1930", Cause::DateOutOfRange),
        ("due", "03/02", Cause::UnreadableDate),
        ("due", "47517", Cause::UnreadableDate),
        ("name", "???? ????", Cause::LostLetters),
        ("name", "A\u{1b}B", Cause::ControlCharacters),
        ("email", "a@example.dz, b@example.dz", Cause::Email),
        ("phone", "5,5E+08", Cause::Phone),
        ("language", "es", Cause::Language),
    ] {
        assert_eq!(with(header, value), Err(cause), "{value}");
    }
}

#[test]
fn a_row_gives_all_its_faults() {
    let file = "ref;amount;due\nA;beaucoup;\nA;100;demain\n";
    let repeated = Cause::RepeatedReference { first_row: 2 };
    let unreadable = Cause::Amount(Unclear::Unreadable);
    assert_eq!(
        faults(file),
        [(2, unreadable), (3, repeated), (3, Cause::UnreadableDate)]
    );
}
