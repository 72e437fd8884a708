//! Random mixes of customers, faults, lapsed leases and restarts, played against the real store,
//! worker and rules. A seed always plays the same story.
//!
//! `SATIM_SEEDS=0..10000` chooses the seeds; `SATIM_SEEDS=17` replays one. With `--nocapture` a
//! run prints how often it reached each ending.

mod judge;
mod mishaps;
mod people;
mod scenes;
mod story;
pub(crate) mod wire;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::AssertUnwindSafe;

use futures_util::{FutureExt, StreamExt, stream};
use testkit::TestDatabase;

use self::story::Story;

/// A story mostly waits for its database, so several are played side by side.
const STORIES_AT_ONCE: usize = 4;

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

#[derive(Debug, PartialEq)]
struct Played {
    seed: u64,
    held: bool,
    log: Vec<String>,
    reached: Vec<String>,
}

async fn play(seed: u64, database: &TestDatabase) -> Played {
    let mut story = Story::begin(seed, database).await;
    let verdict = AssertUnwindSafe(async {
        story.unfold().await;
        story.calm_down().await;
        judge::judge(&mut story).await;
    });
    let held = verdict.catch_unwind().await.is_ok();
    Played {
        seed,
        held,
        log: story.log,
        reached: story.reached,
    }
}

async fn play_all(seeds: Range<u64>, play: impl AsyncFn(u64) -> Played) {
    assert!(!seeds.is_empty(), "no seed to play");
    let mut stories = stream::iter(seeds.clone())
        .map(|seed| play(seed))
        .buffer_unordered(STORIES_AT_ONCE);
    let (mut failed, mut reached) = (Vec::new(), BTreeMap::<String, u64>::new());
    while let Some(played) = stories.next().await {
        if !played.held {
            println!(
                "seed {} failed after:\n{}",
                played.seed,
                played.log.join("\n")
            );
            failed.push(played.seed);
        }
        for ending in played.reached {
            *reached.entry(ending).or_default() += 1;
        }
    }
    println!("seeds {seeds:?} reached {reached:#?}");
    failed.sort_unstable();
    assert!(
        failed.is_empty(),
        "seeds {failed:?} failed; replay one with SATIM_SEEDS=<seed>"
    );
}

#[tokio::test]
async fn the_promise_holds_through_random_faults_on_sqlite() {
    play_all(seeds(0..40), async |seed| {
        play(seed, &TestDatabase::sqlite()).await
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn the_promise_holds_through_random_faults_on_postgres() {
    let database = TestDatabase::postgres().await;
    play_all(seeds(40..60), async |seed| play(seed, &database).await).await;
}

#[tokio::test]
async fn a_seed_replays_exactly() {
    for seed in seeds(0..3) {
        let (one, another) = (TestDatabase::sqlite(), TestDatabase::sqlite());
        let (first, second) = tokio::join!(play(seed, &one), play(seed, &another));
        assert_eq!(first, second);
    }
}
