//! A school's whole term, in Chromium: from a sheet and an empty database to the last reminder.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use satim_payments::ALGIERS;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually};

use crate::checkout::mail::MailServer;
use crate::clocks::WrongClock;
use crate::console::{FULL, OPERATORS, PASSWORD};
use crate::harness::{API_KEY, Shop, browse, open_tables, text};

const PUPILS: u32 = 300;
const BY_CARD: u32 = 12;
const BY_CHEQUE: u32 = 40;
/// The mail server hangs when this family's second e-mail comes.
const STALLED: u32 = 150;

fn address(pupil: u32) -> String {
    match pupil {
        STALLED => "stalled@example.dz".into(),
        _ => format!("famille{pupil}@example.dz"),
    }
}

/// As a secretary keeps it: a title, an empty row, French headers, real dates and a total.
fn fees(due: Date) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let [day, money] = ["dd/mm/yyyy", "#,##0.00 \"DA\""].map(|it| Format::new().set_num_format(it));
    let due: ExcelDateTime = ExcelDateTime::parse_from_str(&due.to_string()).unwrap();
    sheet
        .write(0, 0, "École des Oliviers : frais du deuxième trimestre")
        .unwrap();
    sheet
        .write_row(
            2,
            0,
            [
                "Référence",
                "Nom",
                "E-mail",
                "Téléphone",
                "Libellé",
                "Montant",
                "Échéance",
            ],
        )
        .unwrap();
    for pupil in 1..=PUPILS {
        let (row, phone) = (
            2 + pupil,
            format!("0550 00 {:02} {:02}", pupil / 100, pupil % 100),
        );
        let texts = [
            format!("{pupil:04}"),
            format!("Famille {pupil}"),
            address(pupil),
            phone,
            "Deuxième trimestre".into(),
        ];
        sheet.write_row(row, 0, texts).unwrap();
        sheet.write_with_format(row, 5, 18_500, &money).unwrap();
        sheet.write_with_format(row, 6, &due, &day).unwrap();
    }
    sheet.write(PUPILS + 3, 0, "Total").unwrap();
    sheet
        .write_with_format(PUPILS + 3, 5, 18_500 * PUPILS, &money)
        .unwrap();
    workbook.save_to_buffer().unwrap()
}

/// Fails unless exactly these pupils' families got one each.
#[track_caller]
fn assert_one_each(mails: &[Value], subject: &str, pupils: impl Iterator<Item = u32>) {
    let recipients = BTreeSet::from_iter(
        mails
            .iter()
            .map(|it| it["recipients"][0].as_str().unwrap().to_owned()),
    );
    assert_eq!(recipients, BTreeSet::from_iter(pupils.map(address)));
    assert_eq!(mails.len(), recipients.len());
    assert!(
        mails
            .iter()
            .all(|it| text(&it["headers"], "Subject").starts_with(subject))
    );
}

async fn until_none_waits(shop: &Shop) {
    eventually("the end of the sending", || async {
        shop.server.get("/v1/bills/sending").await.json(200)["waiting"] == 0
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Chromium, Node.js, sqlite3, libfaketime and Debian's python3-aiosmtpd"]
async fn b5_of_300_imported_bills_the_298_unpaid_are_reminded_once_across_a_kill() {
    let database = TestDatabase::sqlite();
    let settings = format!(
        "shop.name = 'École des Oliviers'\nmail.per_minute = 60000\njobs.lease = '5s'\n{}",
        *OPERATORS
    );
    let (smtp, mut shop) = MailServer::start(&database, "starttls", &settings).await;
    let clock = WrongClock::new(&shop.folder, 0);
    shop.server.kill().await;
    shop.server = clock.serve(&shop.folder).await;
    let due = ALGIERS.to_datetime(Timestamp::now()).date() + 10.days();
    let sheet = shop.folder.write("Frais 2e trimestre.xlsx", fees(due));
    let secretary = async |shop: &Shop, language: &str, step: Value| {
        let service = json!({
            "url": shop.server.url, "api_key": API_KEY, "database": database.url(),
            "operator": FULL, "password": PASSWORD, "step": step,
        });
        browse("term", language, service).await;
    };
    let reach = |day: Date| {
        let morning = ALGIERS.to_timestamp(day.at(10, 0, 0, 0)).unwrap();
        clock.set(morning.duration_since(Timestamp::now()).as_secs() as i32);
    };

    secretary(&shop, "fr", json!({ "name": "send", "sheet": sheet })).await;
    let bills = smtp.until_mails(300).await;
    assert_one_each(&bills, "Facture", 1..=PUPILS);
    until_none_waits(&shop).await;

    let mail = bills
        .iter()
        .find(|it| it["recipients"][0] == address(BY_CARD))
        .unwrap();
    let step =
        json!({ "name": "collect", "mail": mail["text"], "cheque": format!("{BY_CHEQUE:04}") });
    secretary(&shop, "fr", step).await;

    reach(due + 3.days());
    smtp.until_mails(300 + STALLED as usize - 20).await;
    smtp.process.line_with("stalling").await;
    shop.server.kill().await;
    assert!(smtp.mails().len() < 598);
    shop.server = clock.serve(&shop.folder).await;
    smtp.until_mails(598).await;
    until_none_waits(&shop).await;

    // The next morning's run looks at the same step again.
    let (next, tables) = (due + 4.days(), open_tables(database.url()).await);
    reach(next);
    eventually("the next morning's run", || async {
        let row = tables
            .query("SELECT remind_from FROM server_mailings")
            .one()
            .await
            .unwrap();
        row.get::<String>("remind_from").unwrap() == next.to_string()
    })
    .await;
    until_none_waits(&shop).await;
    let unpaid = (1..=PUPILS).filter(|it| ![BY_CARD, BY_CHEQUE].contains(it));
    assert_one_each(&smtp.mails()[300..], "Rappel", unpaid);
    for language in ["fr", "ar"] {
        secretary(&shop, language, json!({ "name": "review" })).await;
    }
}
