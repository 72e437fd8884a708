//! A made-up month, whose first half the bank lists one by one, and whose second it pays by the day.

use std::process::Stdio;

use jiff::ToSpan;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{Made, add_to_journal, import, leftovers};
use crate::harness::{Shop, open_tables};

const HEADER: &str = "Relevé du compte;00799999 0012345678\n\nDate;Libellé;Débit;Crédit";
const LAST_DETAILED_DAY: i8 = 15;

struct Month {
    movements: Vec<Made>,
    /// Each with the reason for which it must be left over, if it must.
    lines: Vec<(String, Option<&'static str>)>,
    missing: Made,
    /// The day whose line lacks a payment.
    short_day: Vec<Made>,
    commission: i64,
}

fn dinars(centimes: i64) -> String {
    format!(
        "{}{}.{:02}",
        if centimes < 0 { "-" } else { "" },
        centimes.abs() / 100,
        centimes.abs() % 100
    )
}

fn line(day: jiff::civil::Date, label: &str, amount: i64) -> String {
    let (day, figure) = (
        (day + 2.days()).strftime("%d/%m/%Y"),
        dinars(amount.abs()).replace('.', ","),
    );
    match amount < 0 {
        true => format!("{day};{label};{figure};"),
        false => format!("{day};{label};;{figure}"),
    }
}

fn month() -> Month {
    let mut random = StdRng::seed_from_u64(17);
    let mut movements = Vec::new();
    for order in 1..=2000 {
        let day = (order % 30 + 1) as i8;
        let payment = Made::on(
            day,
            [1500, 2400, 3900, 5000][random.random_range(0..4)],
            order,
        );
        movements.extend((order % 23 == 0).then(|| Made::on((day + 3).min(30), -500, order)));
        movements.push(payment);
    }
    movements.sort_by_key(|it| it.day);
    let (detailed, batched) =
        movements.split_at(movements.partition_point(|it| it.day.day() <= LAST_DETAILED_DAY));

    let plain = Vec::from_iter(
        detailed
            .iter()
            .filter(|it| it.amount > 0 && it.order % 23 != 0),
    );
    let (missing, altered, doubled) = (plain[100], plain[400], plain[700]);
    let mut lines = Vec::new();
    for it in detailed.iter().filter(|it| it.order != missing.order) {
        let name = if it.order % 4 == 0 {
            format!("AUT {}", it.code())
        } else {
            it.number()
        };
        let label = format!("PAIEMENT CIB {name} M. BENALI 628058******7215");
        let is_altered = it.order == altered.order;
        lines.push((
            line(it.day, &label, it.amount + if is_altered { 100 } else { 0 }),
            is_altered.then_some("other_amount"),
        ));
        lines.extend(
            (it.order == doubled.order)
                .then(|| (line(it.day, &label, it.amount), Some("already_matched"))),
        );
    }
    lines.push((
        line(missing.day, "PAIEMENT CIB Z9Z9Z9Z9Z9", 777_700),
        Some("not_in_books"),
    ));

    let (mut commission, mut short_day) = (0, Vec::new());
    for day in batched.chunk_by(|a, b| a.day == b.day) {
        let total = day.iter().map(|it| it.amount).sum::<i64>();
        let taken = day
            .iter()
            .map(|it| (it.amount.max(0) * 1785 + 50_000) / 100_000)
            .sum::<i64>();
        if day[0].day.day() == 22 {
            short_day = day.to_vec();
            lines.push((
                line(day[0].day, "REMISE CIB", total - taken - 150_000),
                Some("other_commission"),
            ));
        } else {
            lines.push((line(day[0].day, "REMISE CIB", total - taken), None));
            commission += taken;
        }
    }
    // The altered line leaves its movement too, and is the same difference.
    short_day.insert(0, altered.clone());
    Month {
        missing: missing.clone(),
        movements,
        lines,
        short_day,
        commission,
    }
}

impl Month {
    fn file(&self) -> String {
        let lines = String::from_iter(self.lines.iter().map(|it| format!("{}\n", it.0)));
        format!("{HEADER}\n{lines};Nouveau solde;;1 000 000,00\n")
    }

    #[track_caller]
    fn assert_is(&self, result: &Value) {
        let planted = (4..)
            .zip(&self.lines)
            .filter_map(|(row, it)| Some((row, it.1?)));
        let amounts = Vec::from_iter(
            [&self.missing]
                .into_iter()
                .chain(&self.short_day)
                .map(|it| dinars(it.amount)),
        );
        let (rows, movements) = leftovers(result);
        assert_eq!(rows, Vec::from_iter(planted));
        assert_eq!(movements, amounts);
        assert_eq!(
            result["unmatched_movements"][0]["order_number"],
            self.missing.number()
        );
        assert_eq!(result["matched"], self.lines.len() - 4);
        assert_eq!(result["commission"], dinars(self.commission));
    }
}

on_both_engines!(
    async fn a_month_of_2000_payments_leaves_only_its_five_planted_differences(
        database: &TestDatabase,
    ) {
        let (shop, month) = (Shop::open(database).await, month());
        let tables = open_tables(database.url()).await;
        add_to_journal(&tables, &month.movements).await;
        let first = import(&shop.folder, "month.csv", month.file()).await;
        month.assert_is(&first);
        month.assert_is(&import(&shop.folder, "month.csv", month.file()).await);

        let sql = "SELECT label || clues AS kept FROM server_statement_rows";
        for row in tables.query(sql).all().await.unwrap() {
            let kept = row.get::<String>("kept").unwrap();
            assert!(
                !kept.contains("BENALI") && !kept.contains("628058*"),
                "{kept}"
            );
        }
    }

    async fn an_import_that_was_killed_is_finished_by_two_that_run_at_once(
        database: &TestDatabase,
    ) {
        let (shop, month) = (Shop::open(database).await, month());
        let tables = open_tables(database.url()).await;
        add_to_journal(&tables, &month.movements).await;
        shop.folder.write("month.csv", month.file());
        for table in ["server_statement_lines", "server_statement_matches"] {
            let mut command = shop.folder.command(&["statements", "import", "month.csv"]);
            let mut child = command.stdout(Stdio::null()).spawn().unwrap();
            let any = || tables.query(format!("SELECT 1 FROM {table} LIMIT 1"));
            eventually(table, || async {
                any().optional().await.unwrap().is_some()
            })
            .await;
            child.kill().await.unwrap();
        }
        let both = tokio::join!(
            import(&shop.folder, "a.csv", month.file()),
            import(&shop.folder, "b.csv", month.file())
        );
        month.assert_is(&both.0);
        month.assert_is(&both.1);
    }
);
