//! Importing statements, and matching them with the journal.

mod command;
mod console;
mod month;

use jiff::civil::{Date, date};
use satim_inbox::{Batch, Database};
use satim_payments::ALGIERS;
use serde_json::Value;

use crate::cli::run;
use crate::console::tab::Tab;
use crate::harness::{Folder, Reply, text};

/// A movement of a past that no test could live through.
#[derive(Clone)]
struct Made {
    day: Date,
    /// In centimes. A negative one is a refund.
    amount: i64,
    order: u32,
}

impl Made {
    fn on(day: i8, dinars: i64, order: u32) -> Self {
        Self {
            day: date(2025, 1, day),
            amount: dinars * 100,
            order,
        }
    }

    fn number(&self) -> String {
        format!("K{:09}", self.order)
    }

    fn code(&self) -> String {
        format!("{:06}", self.order * 7)
    }
}

async fn add_to_journal(tables: &Database, movements: &[Made]) {
    let rows = movements.iter().zip(0..).map(|(it, count)| {
        let at = ALGIERS
            .to_timestamp(it.day.at(12, 0, 0, 0))
            .unwrap()
            .as_microsecond()
            + count;
        let id = format!("mov_{at:016x}{:016x}", it.order);
        (
            at,
            it.amount,
            [id, format!("{:032x}", it.order), it.number(), it.code()],
        )
    });
    let rows = Vec::from_iter(rows);
    let batch = Batch::of(&rows)
        .integer("at", |it| Some(it.0))
        .integer("amount", |it| Some(it.1))
        .text("id", |it| Some(&it.2[0]))
        .text("digits", |it| Some(&it.2[1]))
        .text("number", |it| Some(&it.2[2]))
        .text("code", |it| Some(&it.2[3]));
    let sql = "INSERT INTO pay_movements (app, environment, id, kind, amount, currency, at, payment_id, reference,
                   attempt_id, order_number, approval_code, set_aside, internal)
               SELECT $1, $2, id, CASE WHEN amount > 0 THEN 'payment' ELSE 'refund' END, amount, 'DZD', at,
                   'pay_' || digits, 'order-' || code, 'att_' || digits, number, code, FALSE, FALSE FROM {batch}";
    tables
        .scoped(sql)
        .with_batch(batch)
        .execute()
        .await
        .unwrap();
}

async fn import(folder: &Folder, name: &str, content: impl AsRef<[u8]>) -> Value {
    folder.write(name, content);
    run(folder, &format!("statements import {name} --json"), 0)
        .await
        .json()
}

/// The number of each leftover row with its reason, and the amount of each leftover movement.
fn leftovers(result: &Value) -> (Vec<(u64, &str)>, Vec<&str>) {
    let list = |key: &str| result[key].as_array().unwrap().iter();
    let rows = list("unmatched_rows").map(|it| (it["row"].as_u64().unwrap(), text(it, "reason")));
    (
        rows.collect(),
        list("unmatched_movements")
            .map(|it| text(it, "amount"))
            .collect(),
    )
}

/// Sends it in the console of `merchant`, which is empty or `/m/NAME`.
pub(crate) async fn upload(
    tab: &Tab,
    merchant: &str,
    fields: &[(&str, &str)],
    file: &str,
) -> Reply {
    let (page, csrf) = (
        format!("{merchant}/statements/import"),
        tab.csrf_token().await,
    );
    let fields = [&[("csrf", &*csrf)], fields].concat();
    tab.upload(&page, &fields, &[("sheet", file.as_bytes())])
        .await
}
