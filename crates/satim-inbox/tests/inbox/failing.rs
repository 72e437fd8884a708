use satim_inbox::JobState;
use testkit::{Receiver, TestDatabase};

use crate::fixtures::*;

testkit::on_both_engines!(
    async fn a_webhook_is_failing_until_its_deliveries_succeed_or_die(place: &TestDatabase) {
        let (database, receiver) = (open_frozen(place).await, Receiver::start().await);
        let (shop, other) = (webhook("shop", &receiver), webhook("other", &receiver));
        let outbox = outbox_to(&database, shop.clone().retry_schedule([HOUR, HOUR]));
        let since = async || outbox.failing_since(&shop).await.unwrap();
        let try_later = async || {
            database.clock().advance(HOUR);
            courier(&outbox).run_due().await.unwrap();
        };
        let published = database.now();
        publish(&outbox, event("evt_1")).await;
        assert_eq!(since().await, None);

        receiver.answer(500);
        try_later().await;
        try_later().await;
        assert_eq!(since().await, Some(published));
        assert_eq!(outbox.failing_since(&other).await.unwrap(), None);
        let job = only_job(&database).await.id;
        database.replay(job).await.unwrap();
        assert_eq!(since().await, Some(published));

        receiver.answer(200);
        try_later().await;
        assert_eq!(since().await, None);

        receiver.answer(500);
        database.replay(job).await.unwrap();
        try_later().await;
        let first_failure = only_job(&database).await.attempts.pop().unwrap().started_at;
        try_later().await;
        assert_eq!(since().await, Some(first_failure));

        try_later().await;
        assert_eq!(only_job(&database).await.state, JobState::Dead);
        assert_eq!(since().await, None);
    }
);
