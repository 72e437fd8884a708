//! Importing bills: by the command, through the API, and in the console.

mod api;
mod command;
mod console;

use reqwest::Method;
use serde_json::Value;
use testkit::eventually_some;

use crate::console::tab::Tab;
use crate::harness::{Reply, Server, text};

const FEES: &str = "\
École El Amel

Référence;Nom;E-mail;Montant;Échéance;Cantine
0012;<b>Famille 12</b>;famille12@example.dz;12 400,00 DA;05/01/2030;400
0013;Famille 13;;7 000,00 DA;15/01/2030;500
Total;;;19 400,00 DA;;900
";
const WITH_ERRORS: &str = "reference,amount\nA1,100\nA2,=beaucoup\nA1,200\n";

fn long_sheet(bills: u32) -> String {
    let rows = (1..=bills).map(|it| format!("R{it},r{it}@example.dz,1000\n"));
    format!("reference,email,amount\n{}", String::from_iter(rows))
}

async fn send(server: &Server, query: &str, sheet: &str) -> Reply {
    let request = server.api(Method::POST, &format!("/v1/imports?{query}"));
    Reply::to(request.body(sheet.to_owned())).await
}

async fn listed(server: &Server) -> Vec<Value> {
    let page = server.get("/v1/imports").await.json(200);
    page["data"].as_array().unwrap().clone()
}

async fn until_done(server: &Server, id: &str) -> Value {
    eventually_some("the end of the import", || async {
        let import = server.get(&format!("/v1/imports/{id}")).await.json(200);
        (import["status"] == "done").then_some(import)
    })
    .await
}

/// Imports it through the API, and gives the finished import.
pub(crate) async fn imported(server: &Server, sheet: &str) -> Value {
    let answer = send(server, "", sheet).await.json(202);
    until_done(server, text(&answer["import"], "id")).await
}

/// Sends it in the console of `merchant`, which is empty or `/m/NAME`, and gives its preview's address.
pub(crate) async fn upload(tab: &Tab, merchant: &str, sheet: &str) -> String {
    let (page, csrf) = (format!("{merchant}/bills/import"), tab.csrf_token().await);
    let reply = (tab.upload(&page, &[("csrf", &csrf)], &[("sheet", sheet.as_bytes())])).await;
    assert_eq!(reply.status, 303, "{}", reply.text());
    reply.header("location").replacen("/console", "", 1)
}

async fn rows_in(tables: &satim_inbox::Database, table: &str) -> u32 {
    let count = tables.query(format!("SELECT COUNT(*) AS n FROM {table}"));
    count.one().await.unwrap().get("n").unwrap()
}
