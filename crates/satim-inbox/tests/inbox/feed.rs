use futures_util::future::join_all;
use satim_inbox::limits::MAX_PAGE_BYTES;
use satim_inbox::{Cursor, ErrorKind, EventPage, JobState, NewEvent, Outbox};
use testkit::{TestDatabase, eventually};

use crate::fixtures::*;

fn ids(page: &EventPage) -> Vec<&str> {
    page.events.iter().map(|event| event.id()).collect()
}

testkit::on_both_engines!(
    async fn large_events_make_short_pages_and_none_is_skipped(place: &TestDatabase) {
        let outbox = Outbox::new(open(place).await);
        let filling = "x".repeat(MAX_PAGE_BYTES * 2 / 5);
        let publish_large = async |ids: &[&str]| {
            for id in ids {
                publish(&outbox, NewEvent::new(id, "large", &filling).unwrap()).await;
            }
        };
        publish_large(&["a", "b", "c", "d", "e", "f", "g"]).await;
        let first = outbox.events(None, 1).await.unwrap();
        let unnumbered = outbox
            .database()
            .query("SELECT id FROM inbox_events WHERE position = 0");
        assert_eq!(unnumbered.all().await.unwrap().len(), 4);
        let second = outbox.events(Some(first.next_cursor), 100).await.unwrap();
        let third = outbox.events(Some(second.next_cursor), 100).await.unwrap();
        assert_eq!(
            [ids(&first), ids(&second), ids(&third)],
            [&["a"][..], &["b", "c", "d"], &["e", "f", "g"]]
        );

        publish_large(&["h", "i", "j", "k", "l"]).await;
        let latest = outbox.latest_cursor().await.unwrap();
        assert!(
            outbox
                .events(Some(latest), 100)
                .await
                .unwrap()
                .events
                .is_empty()
        );
    }

    async fn pages_follow_each_other_and_an_empty_one_has_a_cursor(place: &TestDatabase) {
        let outbox = Outbox::new(open(place).await);
        let empty = outbox.events(None, 2).await.unwrap();
        for id in ["c", "a", "b"] {
            publish(&outbox, event(id)).await;
        }
        let first = outbox.events(Some(empty.next_cursor), 2).await.unwrap();
        let second = outbox
            .events(Some(first.next_cursor.to_string().parse().unwrap()), 2)
            .await
            .unwrap();
        let last = outbox.events(Some(second.next_cursor), 2).await.unwrap();
        assert_eq!(
            [ids(&empty), ids(&first), ids(&second), ids(&last)],
            [&[][..], &["c", "a"], &["b"], &[]]
        );
        assert_eq!(last.next_cursor, second.next_cursor);
        assert_eq!(
            serde_json::to_string(&first.events[0]).unwrap(),
            first.events[0].body()
        );

        publish(&outbox, event("before")).await;
        let latest = outbox.latest_cursor().await.unwrap();
        publish(&outbox, event("after")).await;
        assert_eq!(
            ids(&outbox.events(Some(latest), 100).await.unwrap()),
            ["after"]
        );
        assert!(
            outbox
                .events(None, 101)
                .await
                .unwrap_err()
                .to_string()
                .contains("MAX_PAGE_SIZE")
        );
        assert!("0--1".parse::<Cursor>().is_err());
    }

    async fn readers_that_race_writers_all_see_every_event_in_one_order(place: &TestDatabase) {
        let outbox = &Outbox::new(open(place).await);
        let writers = join_all((0..4).map(|writer| async move {
            for number in 0..15 {
                publish(outbox, event(&format!("evt_{writer}_{number}"))).await;
            }
        }));
        let readers = join_all((0..3).map(|_| async {
            let (mut seen, mut cursor) = (Vec::new(), None);
            while seen.len() < 60 {
                let page = outbox.events(cursor, 7).await.unwrap();
                seen.extend(ids(&page).into_iter().map(str::to_owned));
                cursor = Some(page.next_cursor);
            }
            seen
        }));
        let both = tokio::time::timeout(SECOND * 120, async { tokio::join!(writers, readers) });
        let (_, seen) = both.await.expect("an event was skipped");
        assert_eq!(
            seen[0]
                .iter()
                .collect::<std::collections::HashSet<_>>()
                .len(),
            60
        );
        assert!(seen.iter().all(|each| *each == seen[0]));
    }

    async fn a_restore_voids_cursors_and_releases_leases(place: &TestDatabase) {
        let database = open(place).await;
        let outbox = Outbox::new(database.clone());
        publish(&outbox, event("evt_1")).await;
        let cursor = outbox.events(None, 10).await.unwrap().next_cursor;
        enqueue(&database, "work").await;
        let held = worker(&database, work(), apply)
            .claim()
            .await
            .unwrap()
            .remove(0);

        database.after_restore().await.unwrap();
        assert_eq!(
            outbox.events(Some(cursor), 10).await.unwrap_err().kind(),
            ErrorKind::StaleCursor
        );
        assert_eq!(ids(&outbox.events(None, 10).await.unwrap()), ["evt_1"]);
        held.run().await.unwrap();
        assert_eq!(only_job(&database).await.state, JobState::Pending);
        assert!(effects(&database).await.is_empty());
    }
);

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn an_event_that_commits_late_is_not_skipped() {
    let place = TestDatabase::postgres().await;
    let outbox = Outbox::new(open(&place).await);
    let mut slow = outbox.database().begin().await.unwrap();
    outbox
        .publish(&mut slow, event("began_first"))
        .await
        .unwrap();
    publish(&outbox, event("committed_first")).await;

    let page = outbox.events(None, 10).await.unwrap();
    assert_eq!(ids(&page), ["committed_first"]);
    slow.commit().await.unwrap();
    assert_eq!(
        ids(&outbox.events(Some(page.next_cursor), 10).await.unwrap()),
        ["began_first"]
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn an_event_that_is_pruned_while_the_feed_is_read_hides_no_other() {
    let place = TestDatabase::postgres().await;
    let database = open(&place).await;
    let outbox = Outbox::new(database.clone());
    for id in ["pruned", "kept"] {
        publish(&outbox, event(id)).await;
    }
    let mut pruning = database.begin().await.unwrap();
    let prune = pruning.query("DELETE FROM inbox_events WHERE id = 'pruned'");
    prune.execute().await.unwrap();
    let (page, ()) = tokio::join!(outbox.events(None, 10), async {
        eventually("the reader waits", || async {
            lock_waiters(&database).await == 1
        })
        .await;
        pruning.commit().await.unwrap();
    });
    let page = page.unwrap();
    assert_eq!(ids(&page), ["kept"]);

    publish(&outbox, event("next")).await;
    let page = outbox.events(Some(page.next_cursor), 10).await.unwrap();
    assert_eq!(ids(&page), ["next"]);
}
