//! Bills by e-mail, against a real SMTP server. The schedule's own tests are beside its code.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, eventually_some, on_both_engines};

use super::{act, create, read};
use crate::checkout::customer::Customer;
use crate::checkout::mail::MailServer;
use crate::console::tab::{Tab, assert_says};
use crate::console::{FULL, OPERATORS};
use crate::harness::{Shop, open_tables, text};

const QUICKLY: &str = "mail.per_minute = 60000";

async fn owed_by(shop: &Shop, name: &str) -> String {
    create(
        shop,
        name,
        json!({ "customer": { "email": format!("{name}@example.dz") } }),
    )
    .await
}

async fn progress(shop: &Shop) -> Value {
    shop.server.get("/v1/bills/sending").await.json(200)
}

/// Waits until the bill's latest e-mail has this status.
async fn until_mail(shop: &Shop, bill: &str, status: &str) {
    eventually(&format!("an e-mail that is {status}"), || async {
        let mails = shop
            .server
            .get(&format!("/v1/bills/{bill}/mails"))
            .await
            .json(200);
        mails["data"]
            .as_array()
            .unwrap()
            .last()
            .is_some_and(|it| it["status"] == status)
    })
    .await;
}

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_bill_and_a_reminder_each_go_once_and_typed_text_stays_text(database: &TestDatabase) {
        let settings = format!("{QUICKLY}\nshop.name = 'École des Oliviers'\nlog.level = 'debug'");
        let (smtp, shop) = MailServer::start(database, "starttls", &settings).await;
        let reference = "=?utf-8?Q?12=0D=0ABcc:_x?=";
        let request = json!({
            "due_on": "2020-01-31", "description": "Frais\nBcc: other@example.dz\n.\n<b>",
            "customer": { "name": "<i>Famille</i>", "email": "parent@example.dz" },
        });
        let id = &create(&shop, reference, request).await;
        for action in ["send", "remind"] {
            assert_eq!(act(&shop, id, action).await.json(202)["bill_id"], *id);
            until_mail(&shop, id, "sent").await;
            assert_eq!(act(&shop, id, action).await.json(200)["status"], "sent");
        }
        let [bill, reminder] = &smtp.until_mails(2).await[..] else {
            panic!("{:?}", smtp.mails());
        };
        assert_eq!(
            bill["headers"]["Subject"],
            format!("Facture {reference} – École des Oliviers")
        );
        assert!(text(&reminder["headers"], "Subject").starts_with("Rappel"));
        assert_says(text(reminder, "plain"), "est passée");
        let url = read(&shop, id).await["url"].clone();
        for mail in [bill, reminder] {
            assert_eq!(mail["recipients"], json!(["parent@example.dz"]));
            assert!(mail["headers"]["Bcc"].is_null());
            assert!(
                text(mail, "plain").lines().any(|line| url == line),
                "{mail}"
            );
            for fact in ["<i>Famille</i>", "1500.00 DZD", "31/01/2020", "<b>"] {
                assert_says(text(mail, "plain"), fact);
            }
            assert!(!text(mail, "text").contains("<b>") && !text(mail, "text").contains("<i>"));
        }
        let jobs = shop.server.get("/v1/jobs").await.text();
        for place in [jobs, shop.server.process.output()] {
            assert!(
                !place.contains("parent@") && !place.contains("Famille"),
                "{place}"
            );
        }

        act(&shop, id, "settle").await.json(200);
        act(&shop, id, "remind").await.problem(409, "bill_not_open");
        let nameless = create(&shop, "nameless", json!({})).await;
        act(&shop, &nameless, "send")
            .await
            .problem(409, "no_email_address");
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn b5_each_setback_is_shown_and_only_a_lost_answer_repeats_a_mail(
        database: &TestDatabase,
    ) {
        let settings = format!("{QUICKLY}\n{}", *OPERATORS);
        let (smtp, shop) = MailServer::start(database, "implicit", &settings).await;
        let tab = Tab::of(&shop.server, FULL).await;
        let (refused, void) = (owed_by(&shop, "nobody").await, owed_by(&shop, "void").await);
        for name in ["busy", "cut", "parent"] {
            owed_by(&shop, name).await;
        }
        create(&shop, "by-phone", json!({})).await;
        smtp.is_up.store(false, Ordering::SeqCst);
        for queued in [5, 0] {
            assert_eq!(
                shop.server
                    .post("/v1/bills/send", json!({}))
                    .await
                    .json(202)["queued"],
                queued
            );
        }
        eventually("a delay", || async {
            progress(&shop).await["is_delayed"] == true
        })
        .await;
        assert_says(
            &tab.page("/bills/sending").await,
            "The mail server does not answer",
        );
        act(&shop, &void, "void").await.json(200);

        smtp.is_up.store(true, Ordering::SeqCst);
        let tables = open_tables(database.url()).await;
        let ended = eventually_some("the last e-mail", || async {
            // Each pause is cut short.
            tables
                .query("UPDATE server_mail_pace SET paused_until = 0")
                .execute()
                .await
                .unwrap();
            tables.wake("bill_mail", "all").await.unwrap();
            Some(progress(&shop).await).filter(|it| it["waiting"] == 0)
        });
        let counts = json!({
            "sent": 2, "refused": 1, "unknown": 1, "no_address": 1, "unsent": 0, "waiting": 0,
            "is_delayed": false, "may_repeat": false,
        });
        assert_eq!(ended.await, counts);
        until_mail(&shop, &void, "skipped").await;
        let mut mails = smtp.until_mails(4).await;
        mails.sort_by_key(|it| it["recipients"].to_string());
        let recipients = Vec::from_iter(mails.iter().map(|it| it["recipients"][0].clone()));
        assert_eq!(
            recipients,
            ["busy", "cut", "cut", "parent"].map(|it| json!(format!("{it}@example.dz")))
        );
        assert_eq!(
            mails[1]["headers"]["Message-ID"],
            mails[2]["headers"]["Message-ID"]
        );
        let page = tab.page("/bills/sending").await;
        for words in ["Address refused", "Not confirmed", "by-phone"] {
            assert_says(page.split_once("unreached").unwrap().1, words);
        }

        let correction = json!({ "customer": { "email": "found@example.dz" } });
        super::api::patch(&shop, &refused, correction)
            .await
            .json(200);
        let asked = tab.submit(&format!("/bills/{refused}/send"), &[]).await;
        assert_says(&tab.follow(asked).await, "has been asked for");
        assert_eq!(
            smtp.until_mails(5).await[4]["recipients"][0],
            "found@example.dz"
        );
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_receipt_does_not_wait_behind_bills_and_their_sending_can_be_stopped(
        database: &TestDatabase,
    ) {
        let settings = format!("mail.per_minute = 1\n{}", *OPERATORS);
        let (smtp, shop) = MailServer::start(database, "starttls", &settings).await;
        let tab = Tab::of(&shop.server, FULL).await;
        for name in ["a", "b", "c", "d", "e"] {
            owed_by(&shop, name).await;
        }
        let form = tab.page("/bills/send").await;
        assert_says(&form, "about 5 min");
        owed_by(&shop, "unseen").await;
        for _click in 0..2 {
            assert_says(
                &tab.follow(tab.confirm(&form).await).await,
                "Sending goes on",
            );
        }
        eventually("the first bill", || async {
            progress(&shop).await["sent"] == 1
        })
        .await;
        assert_eq!(progress(&shop).await["unsent"], 1);

        Customer::who_paid(&shop, json!({}))
            .await
            .ask_for_mail("client@example.dz")
            .await;
        assert_eq!(
            smtp.until_mails(2).await[1]["recipients"][0],
            "client@example.dz"
        );
        let stopped = tab
            .follow(tab.confirm(&tab.page("/bills/sending").await).await)
            .await;
        assert_says(&stopped, "no longer being sent");
        assert_eq!(progress(&shop).await["unsent"], 5);

        let again = shop.folder.run(&["bills", "send", "--all", "--json"]).await;
        assert_eq!(again.json()["queued"], 5);
        assert_says(
            &shop.folder.run(&["bills", "show", "unseen"]).await.stdout,
            "waiting",
        );
        let cancelled = shop
            .server
            .post("/v1/bills/sending/cancel", json!({}))
            .await;
        assert_eq!(cancelled.json(200)["cancelled"], 5);
        for import in ["", "imp_1", "\0"] {
            let reply = shop
                .server
                .post("/v1/bills/send", json!({ "import_id": import }))
                .await;
            reply.problem(404, "not_found");
        }
    }
);
