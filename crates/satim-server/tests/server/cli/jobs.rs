//! `satim jobs`, beside a running service.

use testkit::{TestDatabase, eventually_some, on_both_engines};

use super::{assert_says, column, json, run};
use crate::harness::{Shop, WEBHOOK_SECRET, text};

on_both_engines!(
    async fn dead_letters_are_shown_and_replayed_under_the_same_ids(database: &TestDatabase) {
        let mut shop = Shop::open(database).await;
        let url = shop.webhook.url();
        shop.folder.set(&format!("webhooks = [{{ name = 'shop', url = '{url}', secrets = '{WEBHOOK_SECRET}', retry_schedule = [] }}]"));
        shop.restart().await;
        shop.webhook.answer_with(500, &[], "out of \u{1b}[31mstock");
        for reference in ["a", "b", "c"] {
            shop.paid(reference).await;
        }
        let dead = eventually_some("three dead letters", || async {
            let dead =
                json(&shop.folder, "jobs list --state dead --kind webhook:", 0).await["data"]
                    .take();
            Some(dead).filter(|dead| column(dead, "id").len() == 3)
        })
        .await;
        let (id, event) = (text(&dead[0], "id"), text(&dead[0], "event_id"));
        let page = run(&shop.folder, "jobs list --state dead --limit 1", 0)
            .await
            .stdout;
        assert_says(
            &page,
            &[
                "webhook:shop",
                "payment.paid",
                "500",
                &format!("--cursor {id}"),
            ],
        );
        let shown = run(&shop.folder, &format!("jobs show {id}"), 0)
            .await
            .stdout;
        assert_says(&shown, &[event, "500", "out of"]);
        assert!(!shown.contains('\u{1b}'));
        assert_eq!(
            json(&shop.folder, &format!("jobs show {id}"), 0).await,
            shop.server.get(&format!("/v1/jobs/{id}")).await.json(200)
        );

        shop.webhook.answer(200);
        run(&shop.folder, &format!("jobs replay {id}"), 0).await;
        assert_eq!(
            shop.delivered(text(&dead[0], "subject"), "payment.paid")
                .await
                .header("webhook-id"),
            event
        );
        assert_eq!(
            json(&shop.folder, "jobs replay --dead --to 2020-01-01", 0).await["replayed"],
            0
        );
        assert_eq!(
            json(&shop.folder, "jobs replay --dead --from 2020-01-01", 0).await["replayed"],
            2
        );
        for job in dead.as_array().unwrap() {
            let delivery = shop.delivered(text(job, "subject"), "payment.paid").await;
            assert_eq!(delivery.header("webhook-id"), job["event_id"]);
        }
        assert_says(
            &run(&shop.folder, "jobs replay --dead", 0).await.stdout,
            &["0 dead jobs"],
        );
        for verb in ["show", "replay"] {
            assert_says(
                &run(&shop.folder, &format!("jobs {verb} job_999999"), 1)
                    .await
                    .stderr,
                &["no job_999999"],
            );
        }
    }
);
