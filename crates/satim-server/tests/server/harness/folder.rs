use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;
use testkit::TestDatabase;
use tokio::process::Command;
use toml::Table;

use super::{API_KEY, Process, Server, client, text};

/// A working directory, removed on drop, and the `satim.toml` in it.
pub(crate) struct Folder {
    directory: TempDir,
    settings: Table,
}

/// What a finished command gave.
#[derive(Debug)]
pub(crate) struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// With no settings file.
    pub(crate) fn empty() -> Self {
        Self {
            directory: TempDir::new().expect("a directory"),
            settings: Table::new(),
        }
    }

    /// With the settings of an inbox alone, on a free port.
    pub(crate) fn new(database: &TestDatabase) -> Self {
        Self::empty().with(&format!(
            r#"environment = "test"
               listen = "127.0.0.1:0"
               database = {:?}
               api_keys = ["{API_KEY}"]
               allow_private_urls = true"#,
            database.url()
        ))
    }

    /// Lays more TOML over the settings. Tables merge; anything else is replaced.
    pub(crate) fn with(mut self, more: &str) -> Self {
        self.set(more);
        self
    }

    /// As [`with`](Self::with). A server sees the change when it next starts.
    pub(crate) fn set(&mut self, more: &str) {
        merge(&mut self.settings, more.parse().expect("TOML"));
        self.write("satim.toml", self.settings.to_string());
    }

    pub(crate) fn path(&self) -> &Path {
        self.directory.path()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::write(&path, content).expect("a written file");
        path
    }

    /// The binary, about to run in this folder.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_satim"));
        command
            .args(arguments)
            .current_dir(self.path())
            .stdin(Stdio::null())
            .kill_on_drop(true);
        command
    }

    /// Runs a command to its end.
    pub(crate) async fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().await.expect("the binary");
        Ran {
            code: output.status.code().expect("an exit code"),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Starts one more instance of `satim serve`.
    pub(crate) async fn serve(&self) -> Server {
        Server::start(self.command(&["serve"])).await
    }

    /// Starts `satim dev` on a free port, and gives what it printed: its addresses and secrets.
    pub(crate) async fn dev(&self, more: &[&str]) -> (Server, Value) {
        let mut command = self.command(&["dev", "--json", "--listen", "127.0.0.1:0"]);
        command.args(more);
        let process = Process::start(command);
        let facts = serde_json::from_str(&process.line_with("api_key").await).expect("JSON");
        let server = Server {
            process,
            url: text(&facts, "url").into(),
            http: client(),
            key: API_KEY.into(),
        };
        (server, facts)
    }

    /// As [`serve`](Self::serve), from a shell that first runs `limits`, such as a `ulimit`.
    pub(crate) async fn serve_after(&self, limits: &str) -> Server {
        let (mut shell, script) = (Command::new("sh"), format!(r#"{limits}; exec "$0" serve"#));
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_satim")])
            .current_dir(self.path());
        Server::start(shell).await
    }
}

impl Ran {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }
}

pub(super) fn merge(settings: &mut Table, more: Table) {
    for (key, value) in more {
        match (settings.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(more)) => merge(inner, more),
            (_, value) => drop(settings.insert(key, value)),
        }
    }
}
