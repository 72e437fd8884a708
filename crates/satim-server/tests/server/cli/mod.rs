//! The commands that an operator runs.

pub(crate) mod backups;
mod certify;
mod check;
mod check_merchants;
mod copying;
mod gateway;
mod help;
mod jobs;
mod listen;
mod manual;
pub(crate) mod moving;
mod payments;
mod reconcile;
mod recovery;
mod settings;
mod tls;
mod unmigrated;

use satim_simulator::{PASSWORD, TERMINAL_ID, USERNAME};
use serde_json::Value;
use tokio::net::TcpSocket;

use crate::harness::{Folder, Ran};

/// Settings with no more than a gateway, at this address.
fn account_at(base_url: &str) -> Folder {
    assert!(
        base_url.starts_with("http://127.0.0.1:"),
        "{base_url} is not on this machine"
    );
    Folder::empty().with(&format!(
        "environment = 'test'
         [gateway]
         base_url = '{base_url}'
         username = '{USERNAME}'
         password = '{PASSWORD}'
         terminal_id = '{TERMINAL_ID}'"
    ))
}

/// A port that is ours while the socket lives, and that refuses every connection.
fn closed_port() -> (TcpSocket, u16) {
    let socket = TcpSocket::new_v4().expect("a socket");
    socket
        .bind(([127, 0, 0, 1], 0).into())
        .expect("a free port");
    let port = socket.local_addr().expect("an address").port();
    (socket, port)
}

/// Runs a command line, split at spaces, which must end with this exit code.
pub(crate) async fn run(folder: &Folder, line: &str, code: i32) -> Ran {
    let ran = folder
        .run(&line.split_whitespace().collect::<Vec<_>>())
        .await;
    assert_eq!(ran.code, code, "satim {line}\n{}{}", ran.stdout, ran.stderr);
    ran
}

async fn json(folder: &Folder, line: &str, code: i32) -> Value {
    run(folder, &format!("{line} --json"), code).await.json()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The value at `key` of each item of a list.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .expect("a list")
        .iter()
        .map(|item| crate::harness::text(item, key))
        .collect()
}
