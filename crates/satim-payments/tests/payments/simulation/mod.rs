//! Random mixes of customers, faults, lapsed leases and restarts, played against the real store,
//! worker and rules. A seed always plays the same story.
//!
//! `SATIM_SEEDS=0..10000` chooses the seeds; `SATIM_SEEDS=17` replays one.

mod judge;
mod mishaps;
mod people;
mod story;
pub(crate) mod wire;

use std::ops::Range;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use testkit::TestDatabase;

use self::story::Story;

fn seeds(by_default: Range<u64>) -> Range<u64> {
    let Ok(chosen) = std::env::var("SATIM_SEEDS") else {
        return by_default;
    };
    let number = |text: &str| {
        text.parse::<u64>()
            .expect("SATIM_SEEDS is a number, or a range such as 0..100")
    };
    match chosen.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&chosen)..number(&chosen) + 1,
    }
}

/// Plays a seed, judges how it ended, and gives its log.
async fn play(seed: u64, database: &TestDatabase) -> Vec<String> {
    let mut story = Story::begin(seed, database).await;
    let verdict = AssertUnwindSafe(async {
        story.unfold().await;
        story.calm_down().await;
        judge::judge(&mut story).await;
    });
    let failed = verdict.catch_unwind().await.is_err();
    assert!(
        !failed,
        "{}\nseed {seed} failed; replay it with SATIM_SEEDS={seed}",
        story.log.join("\n")
    );
    story.log
}

#[tokio::test]
async fn the_promise_holds_through_random_faults_on_sqlite() {
    for seed in seeds(0..60) {
        play(seed, &TestDatabase::sqlite()).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn the_promise_holds_through_random_faults_on_postgres() {
    let database = TestDatabase::postgres().await;
    for seed in seeds(60..100) {
        play(seed, &database).await;
    }
}

#[tokio::test]
async fn a_seed_replays_exactly() {
    for seed in 0..5 {
        assert_eq!(
            play(seed, &TestDatabase::sqlite()).await,
            play(seed, &TestDatabase::sqlite()).await
        );
    }
}
