use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{order, prefer};
use crate::checkout::customer::Customer;
use crate::checkout::mail::MailServer;
use crate::console::tab::assert_says;
use crate::harness::{Folder, Reply, Shop, open_tables, text};

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_receipt_is_sent_by_itself_once_if_the_merchant_wants_it(database: &TestDatabase) {
        let (smtp, folder) = MailServer::serving(Folder::new(database), "starttls").await;
        let shop = Shop::open_in(folder, "").await;
        Customer::who_paid(&shop, order()).await;
        prefer(&shop, json!({ "send_receipts": true })).await;
        Customer::who_paid(&shop, json!({ "customer": { "phone": "0550000001" } })).await;
        let customer = Customer::who_paid(&shop, order()).await;

        let mail: Value =
            serde_json::from_str(&smtp.process.line_with("recipients").await).unwrap();
        assert_eq!(mail["recipients"], json!(["h.benzaoui@example.dz"]));
        for words in [
            "Customer: Hélène <Benzaoui>",
            "2 × 800.00 DZD = 1600.00 DZD",
            "Remise: -500.00 DZD",
        ] {
            assert_says(text(&mail, "text"), words);
        }
        let pdf = hex::encode(customer.get("/receipt.pdf").await.body);
        assert!(
            mail["attachments"]
                .as_object()
                .unwrap()
                .values()
                .eq([&json!(pdf)])
        );

        Reply::to(shop.operation(
            &customer.id,
            "refunds",
            "return-1",
            json!({ "amount": 100 }),
        ))
        .await;
        shop.until_status(&customer.id, "partially_refunded").await;
        let tables = open_tables(database.url()).await;
        let jobs = async || {
            let jobs = tables.query(
                "SELECT state || payload AS job FROM inbox_jobs WHERE kind = 'receipt_mail'",
            );
            Vec::from_iter(
                jobs.all()
                    .await
                    .unwrap()
                    .iter()
                    .map(|it| it.get::<String>("job").unwrap()),
            )
        };
        let only = format!(r#"done{{"payment":"{0}","id":"{0}"}}"#, customer.id);
        eventually("one job, with no address", || async {
            jobs().await == [&*only]
        })
        .await;
    }
);
