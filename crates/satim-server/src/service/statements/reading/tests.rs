use super::*;
use crate::service::statements::Source;
use crate::service::statements::row::{Key, Kind};

fn reading(text: &str) -> Reading {
    read(
        &open(text.as_bytes(), None).unwrap(),
        &Choices::default(),
        &HashMap::new(),
    )
}

/// In the order of the file.
fn rows(text: &str) -> Vec<Row> {
    let mut reading = reading(text);
    assert_eq!(reading.faults, []);
    reading.rows.sort_by_key(|(line, row)| (*line, -row.amount));
    reading.rows.into_iter().map(|it| it.1).collect()
}

fn figures(text: &str) -> Vec<(i64, i64)> {
    rows(text)
        .iter()
        .map(|it| (it.amount / 100, it.stated_commission / 100))
        .collect()
}

#[test]
fn a_statement_gives_its_entries_and_not_its_balances() {
    let text = "Banque;Relevé de compte\nCompte;00799999001234567890\n\n\
        Date opération;Date de valeur;Libellé;Débit;Crédit;Solde\n\
        01/01/2030;;Ancien solde au 31/12/2029;;90 000,00;90 000,00\n\
        03/01/2030;04/01/2030;REMISE CIB DU 31/12;;14 700,00;104 700,00\n\
        ;;suite du libellé;;;\n\
        Date opération;Date de valeur;Libellé;Débit;Crédit;Solde\n\
        04/01/2030;04/01/2030;TOTAL ENERGIES;2 000,00;;102 700,00\n\
        05/01/2030;05/01/2030;Commission monétique;300,00;0,00;102 400,00\n\
        06/01/2030;06/01/2030;Commission de tenue de compte;100,00;;102 300,00\n\
        ;;Total des mouvements de janvier;2 400,00;14 700,00;\n\
        Nouveau solde;;;;102 300,00;\n";
    assert_eq!(
        figures(text),
        [(14_700, 0), (-2000, 0), (-300, 0), (-100, 0)]
    );
    let rows = rows(text);
    assert_eq!(rows[0].day.to_string(), "2030-01-03");
    assert_eq!(rows[0].takings_day.unwrap().to_string(), "2029-12-31");
    assert_eq!(
        [rows[2].kind, rows[3].kind],
        [Kind::Commission, Kind::Money]
    );
}

#[test]
fn gross_commission_and_net_are_read_in_any_combination_and_language() {
    for text in [
        "date,amount,commission\n2030-01-05,1500,30",
        "Date;Montant brut;Commission;Montant net\n05/01/2030;1500;-30;1470",
        "Date;Brut;Net\n05/01/2030;1500;1470",
        "Date;Frais;Net\n05/01/2030;-30;1470",
        "التاريخ;المبلغ;العمولة\n٠٥/٠١/٢٠٣٠;١٥٠٠ دج;٣٠",
    ] {
        assert_eq!(figures(text), [(1500, 30)], "{text}");
    }
    for text in [
        "Date;Sens;Montant\n05/01/2030;D;200",
        "date,type,amount\n2030-01-05,Refund,200",
    ] {
        assert_eq!(figures(text), [(-200, 0)], "{text}");
    }
}

#[test]
fn an_export_of_the_console_has_money_only_in_its_paid_orders() {
    let text = "Order number,Order ID,Creation date,Status,Amount,Refunded amount,Currency\n\
        A1,i1,2030-01-05 10:00:00,DEPOSITED,1500,0,DZD\nA2,i2,2030-01-05 10:01:00,DECLINED,700,0,DZD\n\
        A3,i3,2030-01-05 10:02:00,REFUNDED,900,200,DZD\nA4,i4,2030-01-05 10:03:00,APPROVED,800,0,DZD\n\
        A5,i5,2030-01-05 10:04:00,Non payé,600,0,DZD\nA6,i6,2030-01-05 10:05:00,DEPOSITED,10,0,EUR";
    assert_eq!(figures(text), [(1500, 0), (900, 0), (-200, 0)]);
    let reading = reading(text);
    assert_eq!(
        (reading.understanding.layout.source, reading.ignored),
        (Source::Console, 4)
    );
}

#[test]
fn a_line_has_one_id_however_it_is_saved_and_its_twin_has_another() {
    let ids = |text| Vec::from_iter(rows(text).into_iter().map(|it| it.id));
    let twice =
        ids("date,approval_code,amount\n2030-01-05,004017,1500.00\n2030-01-05,004017,1500.00");
    assert_ne!(twice[0], twice[1]);
    assert_eq!(
        ids("Relevé\nMontant;Autorisation;Date\n1 500,00 DA;4017;05/01/2030"),
        twice[..1]
    );
}

#[test]
fn nothing_is_kept_of_a_card_or_its_holder() {
    let rows = rows(
        "Date;Libellé;Montant;N° commande;Porteur\n\
         05/01/2030;Paiement CIB Benali 628058******7215 AUT:004017 CMD-K3F9ZQ81AB;1500;6280581110007215;Benali",
    );
    assert_eq!(rows[0].label, "Paiement CIB …");
    assert_eq!(rows[0].clues, ["4017", "k3f9zq81ab"].map(Key::of));
    assert_eq!(rows[0].order_number.as_deref(), Some("…"));
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    let text = "date,order_number,status,amount\n2030-01-05,A1,paid,lots\n,A2,paid,10\n2030-01-05,A3,paid,\n\
                2030-01-05,A4,odd,10\n01/25/2030,A5,paid,10\n2030-01-05,A6,paid,1,500.00";
    let faults = reading(text).faults;
    let places = Vec::from_iter(
        faults
            .iter()
            .map(|it| (it.row, it.column.as_deref().unwrap_or(""))),
    );
    assert_eq!(
        places,
        [
            (2, "amount"),
            (3, "date"),
            (4, "amount"),
            (5, "status"),
            (6, "date"),
            (7, "")
        ]
    );
    assert!(reading("Date;Montant;Montant\n05/01/2030;1;2").faults[0].is_about_columns());
}
