use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::{Client, Method, RequestBuilder, redirect};
use serde_json::Value;
use testkit::eventually_some;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::{Child, Command};

use super::{API_KEY, Reply};

type Lines = Arc<Mutex<Vec<String>>>;

/// A running program, whose output is kept. It is killed on drop.
pub(crate) struct Process {
    child: Mutex<Child>,
    pid: Pid,
    lines: Lines,
}

/// A running `satim serve`.
pub(crate) struct Server {
    pub process: Process,
    /// Its origin.
    pub url: String,
    /// It follows no redirect, and sends no key by itself.
    pub http: Client,
    /// What [`api`](Self::api) sends. With a stored merchant's key, a `Shop` is that merchant.
    pub key: String,
}

impl Process {
    pub(crate) fn start(mut command: Command) -> Self {
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let mut child = command.spawn().expect("a started program");
        let lines = Lines::default();
        tokio::spawn(collect(child.stdout.take().expect("a pipe"), lines.clone()));
        tokio::spawn(collect(child.stderr.take().expect("a pipe"), lines.clone()));
        let pid = Pid::from_raw(child.id().expect("a process id") as i32);
        Self {
            child: Mutex::new(child),
            pid,
            lines,
        }
    }

    /// All that it has printed and logged so far.
    pub(crate) fn output(&self) -> String {
        self.lines.lock().expect("a lock").join("\n")
    }

    /// Waits for the first line that holds this text.
    pub(crate) async fn line_with(&self, text: &str) -> String {
        let find = || {
            self.lines
                .lock()
                .expect("a lock")
                .iter()
                .find(|line| line.contains(text))
                .cloned()
        };
        eventually_some(&format!("a line with {text:?}"), || async {
            // The task that reads a pipe holds the lines until that pipe ends.
            let has_ended = Arc::strong_count(&self.lines) == 1;
            let line = find();
            assert!(
                line.is_some() || !has_ended,
                "it ended without {text:?}:\n{}",
                self.output()
            );
            line
        })
        .await
    }

    pub(crate) fn id(&self) -> Pid {
        self.pid
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill(self.pid, signal).expect("a running process");
    }

    /// Sends the signal, and waits for the end.
    pub(crate) async fn end(&self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.ended().await
    }

    /// The most memory that it has held, in bytes.
    #[cfg(target_os = "linux")]
    pub(crate) fn peak_memory(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid))
            .expect("a running process");
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        1024 * peak
            .expect("a peak")
            .trim()
            .parse::<usize>()
            .expect("a number")
    }

    pub(crate) async fn ended(&self) -> ExitStatus {
        let status = || {
            self.child
                .lock()
                .expect("a lock")
                .try_wait()
                .expect("a status")
        };
        eventually_some("the end of the process", || async { status() }).await
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let output = self.output();
            let last: Vec<_> = output.lines().rev().take(40).collect();
            last.iter()
                .rev()
                .for_each(|line| eprintln!("[{}] {line}", self.pid));
        }
    }
}

async fn collect(pipe: impl AsyncRead + Unpin, lines: Lines) {
    let mut reader = BufReader::new(pipe).lines();
    while let Ok(Some(line)) = reader.next_line().await {
        lines.lock().expect("a lock").push(line);
    }
}

/// A client for loopback, which follows no redirect.
pub(crate) fn client() -> Client {
    let client = Client::builder()
        .no_proxy()
        .redirect(redirect::Policy::none())
        .tls_certs_only([]);
    client.build().expect("a client")
}

impl Server {
    /// Starts it, and waits until it listens.
    pub(crate) async fn start(command: Command) -> Self {
        let process = Process::start(command);
        let line: Value =
            serde_json::from_str(&process.line_with(r#""listening""#).await).expect("a JSON log");
        Self {
            url: format!("http://{}", super::text(&line, "address")),
            process,
            http: client(),
            key: API_KEY.into(),
        }
    }

    /// `kill -9`.
    pub(crate) async fn kill(&self) {
        self.process.end(Signal::SIGKILL).await;
    }

    /// A request with no credential.
    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    /// A request with the API key.
    pub(crate) fn api(&self, method: Method, path: &str) -> RequestBuilder {
        self.request(method, path).bearer_auth(&self.key)
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        Reply::to(self.api(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.api(Method::POST, path).json(&body)).await
    }

    /// The whole feed.
    pub(crate) async fn events(&self) -> Vec<Value> {
        let (mut events, mut path) = (Vec::new(), "/v1/events?limit=100".to_owned());
        loop {
            let page = self.get(&path).await.json(200);
            match page["data"].as_array().expect("a list") {
                data if data.is_empty() => return events,
                data => events.extend_from_slice(data),
            }
            path = format!(
                "/v1/events?limit=100&cursor={}",
                super::text(&page, "next_cursor")
            );
        }
    }
}
