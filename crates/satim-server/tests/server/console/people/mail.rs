//! Invitations and forgotten passwords, against a real SMTP server.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{ACCOUNTS, OTHER_PASSWORD, column, token_of};
use crate::checkout::mail::MailServer;
use crate::console::tab::{Tab, assert_says, html};
use crate::harness::people::page_of;
use crate::harness::{Folder, text};

async fn mail_with(server: &MailServer, words: &str) -> Value {
    serde_json::from_str(&server.process.line_with(words).await).unwrap()
}

on_both_engines!(
    #[ignore = "needs Python with aiosmtpd"]
    async fn links_leave_by_mail_even_after_an_outage_and_no_job_shows_them(
        database: &TestDatabase,
    ) {
        let (smtp, folder) = MailServer::serving(Folder::new(database), "starttls").await;
        let server = folder.serve().await;
        let owner = Tab::joined(
            &server,
            &folder.invite("owner@example.dz", "owner", None).await,
        )
        .await;
        let until_done = async |count| {
            eventually("the mails' jobs", || async {
                server.jobs("kind=operator_mail&state=done").await.len() == count
            })
            .await;
        };
        until_done(1).await;

        smtp.is_up.store(false, Ordering::SeqCst);
        let form = [("email", ACCOUNTS), ("role", "full"), ("language", "ar")];
        let page = owner.follow(owner.submit("/people", &form).await).await;
        assert!(page.contains("sent by e-mail") && !page.contains("/join/"));
        eventually("a failed try", || async {
            server.jobs("kind=operator_mail").await[0]["last_error"].is_string()
        })
        .await;
        smtp.is_up.store(true, Ordering::SeqCst);
        let job = server.jobs("kind=operator_mail").await.remove(0);
        let job = format!("/v1/jobs/{}", text(&job, "id"));
        server.post(&format!("{job}/replay"), json!({})).await;
        let mail = mail_with(&smtp, ACCOUNTS).await;
        assert_says(text(&mail["headers"], "Subject"), "دعوتك");
        let link = page_of(text(&mail, "text"));
        until_done(2).await;
        let kept = format!(
            "{}{}{}",
            server.get(&job).await.text(),
            column(database, "SELECT mailed AS line FROM server_operator_links").await,
            server.process.output()
        );
        assert!(!kept.contains(&token_of(&link)[32..]) && !kept.contains(ACCOUNTS));
        // A replay neither sends a second link nor ends the first.
        server.post(&format!("{job}/replay"), json!({})).await;
        until_done(2).await;
        let before = Tab::joined(&server, &link).await;

        let tab = Tab::new(&server);
        let forgot = async |email| tab.fill_in("/forgot", &[("email", email)]).await;
        for email in ["unknown@example.dz", ACCOUNTS] {
            for _ in 0..3 {
                assert_eq!(
                    forgot(email).await.header("location"),
                    "/console/forgot?done=reset-asked"
                );
            }
            assert_says(&html(&forgot(email).await, 429), "Too many links");
        }
        until_done(8).await;
        let link = page_of(text(&mail_with(&smtp, "/console/reset/").await, "text"));
        assert!(before.is_logged_in().await && !smtp.process.output().contains("unknown@"));
        assert_eq!(tab.choose_password(&link, OTHER_PASSWORD).await.status, 303);
        assert_eq!(
            column(database, "SELECT id AS line FROM server_operator_links").await,
            ""
        );
        assert!(!before.is_logged_in().await);
        assert_eq!(tab.log_in(ACCOUNTS, OTHER_PASSWORD).await.status, 303);
        for (email, status) in [
            ("a@x.dz", 303),
            ("b@x.dz", 303),
            ("c@x.dz", 303),
            ("d@x.dz", 303),
            ("e@x.dz", 429),
        ] {
            assert_eq!(forgot(email).await.status, status);
        }
    }
);
