//! `satim jobs`, beside a running service.

use testkit::{TestDatabase, eventually_some, on_both_engines};

use super::{assert_says, column, json, run};
use crate::harness::inbox::webhook_to;
use crate::harness::{Inbox, Shop, WEBHOOK_SECRET, text};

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
        for verb in ["show", "replay", "discard"] {
            assert_says(
                &run(&shop.folder, &format!("jobs {verb} job_999999"), 1)
                    .await
                    .stderr,
                &["no job_999999"],
            );
        }
    }

    async fn a_dead_letter_is_discarded_on_the_record_by_command_or_api(database: &TestDatabase) {
        let mut inbox = Inbox::open(database).await;
        inbox
            .restart_with(&(webhook_to(&inbox.webhook) + "retry_schedule = []"))
            .await;
        let (server, folder) = (&inbox.server, &inbox.folder);
        inbox.webhook.answer(500);
        for id in ["evt_1", "evt_2", "evt_3"] {
            assert_eq!(server.offer(id).await, 204);
        }
        let dead = eventually_some("three dead letters", || async {
            Some(server.jobs("state=dead").await).filter(|dead| dead.len() == 3)
        })
        .await;
        let [first, second, third] = [0, 1, 2].map(|place| text(&dead[place], "id"));
        let by_api = async |id| {
            server
                .post(&format!("/v1/jobs/{id}/discard"), serde_json::json!({}))
                .await
        };

        let mut command = folder.command(&["jobs", "discard", first, "--json"]);
        let printed = command
            .env("SUDO_USER", "ops")
            .output()
            .await
            .unwrap()
            .stdout;
        let job: serde_json::Value = serde_json::from_slice(&printed).unwrap();
        assert_eq!(
            (text(&job, "state"), text(&job, "discarded_by")),
            ("discarded", "ops (command line)")
        );
        let time = |key| text(&job, key).parse::<jiff::Timestamp>().unwrap();
        assert!(time("discarded_at") > time("finished_at"));
        assert_eq!(by_api(first).await.json(200), job);
        assert_says(
            &run(folder, &format!("jobs discard {first}"), 0)
                .await
                .stdout,
            &["already"],
        );
        assert_says(
            &run(folder, &format!("jobs show {first}"), 0).await.stdout,
            &["Discarded by", "ops (command line)"],
        );
        assert_eq!(by_api(second).await.json(200)["discarded_by"], "api");
        let listed = json(folder, "jobs list --state discarded", 0).await;
        assert_eq!(column(&listed["data"], "id"), [first, second]);
        assert_says(
            &server.get("/metrics").await.text(),
            &["\nsatim_dead_jobs 1\n"],
        );

        inbox.webhook.answer(200);
        assert_eq!(json(folder, "jobs replay --dead", 0).await["replayed"], 1);
        let done = eventually_some("a delivery", || async {
            server.jobs("state=done&kind=webhook:").await.pop()
        })
        .await;
        assert_eq!((text(&done, "id"), &done["runs"]), (third, &2.into()));
        let list = run(folder, "jobs list --state done --kind webhook:", 0)
            .await
            .stdout;
        assert_says(
            &list.split_whitespace().collect::<Vec<_>>().join(" "),
            &["STATE RUNS", "done 2"],
        );
        assert_says(
            &run(folder, &format!("jobs discard {third}"), 1)
                .await
                .stderr,
            &["is done", "only a dead job"],
        );
        by_api(third).await.problem(409, "job_not_dead");
        by_api("job_999999").await.problem(404, "not_found");
    }
);
