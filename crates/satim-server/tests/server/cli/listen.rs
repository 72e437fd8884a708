//! Where to listen, as people write it.

use serde_json::Value;

use super::{assert_says, run};
use crate::harness::{Folder, Process, Reply, client, text};

#[tokio::test]
async fn every_command_listens_on_localhost() {
    let folder = Folder::empty().with("environment = 'test'\nlisten = 'localhost:0'");
    assert_eq!(folder.serve().await.get("/healthz").await.status, 200);
    for (command, path) in [("dev", "/healthz"), ("simulator", "/_simulator/clock")] {
        let process =
            Process::start(folder.command(&[command, "--json", "--listen", "localhost:0"]));
        let facts: Value = serde_json::from_str(&process.line_with("\"url\"").await).unwrap();
        let port = text(&facts, "url")
            .strip_prefix("http://127.0.0.1:")
            .unwrap();
        let reply = Reply::to(client().get(format!("http://localhost:{port}{path}"))).await;
        assert_eq!(reply.status, 200, "{command}");
    }
}

#[tokio::test]
async fn what_is_not_a_host_and_a_port_is_refused_with_an_example() {
    let mut folder = Folder::empty().with("environment = 'test'");
    for address in [
        "8080",
        ":8080",
        "localhost",
        "localhost:80800",
        "http://localhost:8080",
    ] {
        for command in ["dev", "simulator"] {
            let ran = run(&folder, &format!("{command} --listen {address}"), 2).await;
            assert_says(&ran.stderr, &["--listen", "such as localhost:8080"]);
        }
    }
    folder.set("listen = 8080");
    let ran = run(&folder, "serve", 1).await;
    assert_says(&ran.stderr, &["listen: must be a host and a port"]);
}
