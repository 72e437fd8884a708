//! A copy that dies never leaves two usable databases, and can always be run again.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::Signal;
use testkit::TestDatabase;
use tokio::process::Command;

use super::{between_engines, copy_to, execute};
use crate::cli::{assert_says, json, run};
use crate::harness::{Folder, Process};

/// What the command prints, each line just before its step.
const STEPS: &str =
    "Preparing the target…\nCopying…\nVerifying…\nSealing the source…\nOpening the copy for use…\n";
const NEW_KEY: &str = "keys create --name website --scope read";

/// A signal from here could not hit the instant between two commits. So the command writes to a
/// file that reaches its limit at that step's line, where the kernel kills it as `kill -9` would.
pub(super) async fn die_before(folder: &Folder, target: &TestDatabase, step: &str) {
    const LIMIT: u64 = 1 << 30;
    let log = File::options()
        .append(true)
        .open(folder.write("log", ""))
        .unwrap();
    log.set_len(LIMIT - STEPS.find(step).unwrap() as u64)
        .unwrap();
    let script = format!(
        r#"ulimit -c 0; ulimit -f {}; exec "$0" database copy "$1""#,
        LIMIT / 512
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_satim"), target.url()]);
    let status = shell
        .current_dir(folder.path())
        .stderr(log)
        .status()
        .await
        .unwrap();
    assert_eq!(status.signal(), Some(Signal::SIGXFSZ as i32), "{step}");
}

async fn keys_in(database: &TestDatabase) -> usize {
    let keys = json(&Folder::new(database), "keys list", 0).await;
    keys["data"].as_array().unwrap().len()
}

async fn assert_unfinished(target: &TestDatabase) {
    for line in ["serve", "restore", "restore --abandon-copy"] {
        let said = run(&Folder::new(target), line, 1).await.stderr;
        assert_says(&said, &["an unfinished copy"]);
    }
}

between_engines!(
    async fn m10_a_death_at_each_step_leaves_at_most_one_usable(
        source: &TestDatabase,
        target: &TestDatabase,
    ) {
        let folder = Folder::new(source);
        run(&folder, NEW_KEY, 0).await;
        die_before(&folder, target, "Preparing").await;
        for step in ["Copying", "Verifying", "Sealing"] {
            die_before(&folder, target, step).await;
            assert_unfinished(target).await;
            run(&folder, NEW_KEY, 0).await;
        }
        let stranger = TestDatabase::sqlite();
        let strangers = Folder::new(&stranger);
        run(&strangers, NEW_KEY, 0).await;
        assert_says(
            &run(&strangers, &copy_to(target), 1).await.stderr,
            &["is not empty"],
        );

        die_before(&folder, target, "Opening").await;
        assert_unfinished(target).await;
        assert_says(&run(&folder, "serve", 1).await.stderr, &["was copied to"]);

        let finished = json(&folder, &copy_to(target), 0).await;
        assert_eq!(finished["tables"]["server_api_keys"], 4);
        run(&Folder::new(target), NEW_KEY, 0).await;
        assert_says(
            &run(&folder, &copy_to(target), 0).await.stdout,
            &["An earlier run"],
        );
        assert_eq!(keys_in(target).await, 5);
    }

    async fn nothing_writes_during_a_copy_and_a_kill_frees_the_source(
        source: &TestDatabase,
        target: &TestDatabase,
    ) {
        let folder = Folder::new(source);
        run(&folder, NEW_KEY, 0).await;
        execute(
            source,
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 30000)
             INSERT INTO server_keys SELECT 'ballast', 'test', 'n' || n, 'x' FROM numbers",
        )
        .await;
        let copy = Process::start(folder.command(&["database", "copy", target.url()]));
        copy.line_with("Copying").await;
        copy.signal(Signal::SIGSTOP);
        let (targets, other) = (Folder::new(target), TestDatabase::sqlite());
        let second_copy = copy_to(&other);
        let refusals = tokio::join!(
            run(&folder, "serve", 1),
            run(&folder, NEW_KEY, 1),
            run(&folder, &second_copy, 1),
            run(&targets, "serve", 1),
        );
        assert_says(&refusals.2.stderr, &["in use"]);
        copy.end(Signal::SIGKILL).await;

        // PostgreSQL lets go once it has noticed that the connection has ended.
        for database in [source, target] {
            testkit::eventually("the end of the locks", || async {
                !Folder::new(database)
                    .run(&["keys", "list"])
                    .await
                    .stderr
                    .contains("at work")
            })
            .await;
        }
        assert_unfinished(target).await;
        run(&folder, NEW_KEY, 0).await;
        let report = json(&folder, &copy_to(target), 0).await;
        assert_eq!(report["tables"]["server_keys"], 30001);
        assert_eq!(keys_in(target).await, 2);
    }
);
