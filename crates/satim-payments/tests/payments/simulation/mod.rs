//! Random mixes of customers, bills, links, faults, lapsed leases, restarts, restores, wrong clocks and
//! changing merchants, played against the real store, worker and rules. A seed always plays the same story.
//!
//! `SATIM_SEEDS=0..10000` chooses the seeds; `SATIM_SEEDS=17` replays one. With `--nocapture` a
//! run prints how often it reached each ending, and how many seeds it played a second.

mod acts;
mod amendments;
mod bills;
mod carts;
mod changes;
mod clocks;
mod endings;
mod fences;
mod journal;
mod judge;
mod links;
mod memory;
mod merchants;
mod mishaps;
mod operators;
mod origin_scenes;
mod people;
mod restores;
mod scenes;
mod stage;
mod story;
pub(crate) mod wire;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::Mutex;
use std::time::Instant;

use futures_util::FutureExt;
use satim_inbox::Engine;

use self::stage::Stage;
use self::story::Story;

/// So many seeds must reach every kind of ending between them.
const ENOUGH_SEEDS: u64 = 400;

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
    held: bool,
    log: Vec<String>,
    reached: Vec<String>,
}

async fn play(seed: u64, stage: &Stage) -> Played {
    let mut story = Story::begin(seed, stage).await;
    let verdict = AssertUnwindSafe(async {
        story.unfold().await;
        story.calm_down().await;
        judge::judge(&mut story).await;
    });
    let held = verdict.catch_unwind().await.is_ok();
    Played {
        held,
        log: story.log,
        reached: story.reached,
    }
}

#[derive(Default)]
struct Tally {
    failed: Vec<u64>,
    reached: BTreeMap<String, u64>,
}

async fn play_in_turn(engine: Engine, next_seed: impl Fn() -> Option<u64>, tally: &Mutex<Tally>) {
    let stage = Stage::on(engine).await;
    while let Some(seed) = next_seed() {
        let played = play(seed, &stage).await;
        let mut tally = tally.lock().unwrap();
        if !played.held {
            println!("seed {seed} failed after:\n{}", played.log.join("\n"));
            tally.failed.push(seed);
        }
        for ending in played.reached {
            *tally.reached.entry(ending).or_default() += 1;
        }
    }
}

fn play_all(engine: Engine, seeds: Range<u64>) {
    assert!(!seeds.is_empty(), "no seed to play");
    let (count, started) = (seeds.end - seeds.start, Instant::now());
    let (left, tally) = (Mutex::new(seeds.clone()), Mutex::default());
    // A story often waits for its database, so there are more of them than cores.
    let stories_at_once = 2 * std::thread::available_parallelism().map_or(1, |it| it.get() as u64);
    std::thread::scope(|scope| {
        for turn in 0..stories_at_once.min(count) {
            let (left, tally) = (&left, &tally);
            scope.spawn(move || {
                let mut runtime = tokio::runtime::Builder::new_current_thread();
                match engine {
                    Engine::Sqlite => stage::stay_on_one_core(turn as usize),
                    _ => _ = runtime.enable_io(),
                }
                let runtime = runtime.enable_time().build().unwrap();
                let next_seed = || left.lock().unwrap().next();
                runtime.block_on(play_in_turn(engine, next_seed, tally));
            });
        }
    });

    let Tally {
        mut failed,
        reached,
    } = tally.into_inner().unwrap();
    let pace = count as f64 / started.elapsed().as_secs_f64();
    println!("seeds {seeds:?}, at {pace:.1} a second, reached {reached:#?}");
    failed.sort_unstable();
    assert!(
        failed.is_empty(),
        "seeds {failed:?} failed; replay one with SATIM_SEEDS=<seed>"
    );
    if count >= ENOUGH_SEEDS {
        assert_eq!(endings::missing(&reached), [""; 0], "no seed came to these");
    }
}

#[test]
fn the_promise_holds_through_random_faults_on_sqlite() {
    play_all(Engine::Sqlite, seeds(0..ENOUGH_SEEDS));
}

#[test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
fn the_promise_holds_through_random_faults_on_postgres() {
    play_all(Engine::Postgres, seeds(0..40));
}

#[tokio::test]
async fn a_seed_replays_exactly() {
    let (one, another) = (
        Stage::on(Engine::Sqlite).await,
        Stage::on(Engine::Sqlite).await,
    );
    for seed in seeds(2..8) {
        let (first, second) = tokio::join!(play(seed, &one), play(seed, &another));
        assert_eq!(first, second);
    }
}
