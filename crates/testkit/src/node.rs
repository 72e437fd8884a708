use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::repository_root;

/// Runs a Node.js script, named from the repository's root, with `input` on its standard input.
/// Gives what it printed, and panics with its error output if it fails.
pub async fn node(script: &str, arguments: &[&str], input: &str) -> String {
    let mut child = Command::new("node")
        .arg(script)
        .args(arguments)
        .current_dir(repository_root())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .expect("Node.js on the PATH");
    let mut stdin = child.stdin.take().expect("a pipe");
    // A script that stops reading early is judged by its exit status.
    let feed = async move { stdin.write_all(input.as_bytes()).await };
    let (_, output) = tokio::join!(feed, child.wait_with_output());
    let output = output.expect("the script's output");
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{script} failed (was `npm ci` run?):\n{printed}{complaint}"
    );
    printed
}
