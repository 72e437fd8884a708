use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use nix::unistd::{Uid, User};
use tempfile::TempDir;

/// A private PostgreSQL server on loopback, which a test may stop and start.
#[derive(Debug)]
pub struct Cluster {
    directory: TempDir,
    programs: PathBuf,
    /// PostgreSQL refuses to run as root.
    owner: Option<User>,
    pub(crate) port: u16,
}

impl Cluster {
    /// Creates a cluster and starts it. It is stopped and removed on drop.
    pub fn launch() -> Self {
        let directory = TempDir::new().expect("a temporary directory");
        let owner = Uid::effective().is_root().then(|| {
            let user = User::from_name("postgres").ok().flatten();
            user.expect("a user named postgres")
        });
        if let Some(owner) = &owner {
            std::os::unix::fs::chown(&directory, Some(owner.uid.as_raw()), None)
                .expect("a directory that postgres owns");
        }
        let programs = output_of(Command::new("pg_config").arg("--bindir"));
        let cluster = Self {
            directory,
            programs: programs.trim().into(),
            owner,
            port: free_port(),
        };
        let arguments = [
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ];
        output_of(cluster.command("initdb").args(arguments));
        cluster.start();
        cluster
    }

    /// The URL of its `postgres` database.
    pub fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    /// Starts the server again, on the same port, and waits until it answers.
    pub fn start(&self) {
        let options = format!("-p {} -h 127.0.0.1 -k ''", self.port);
        output_of(
            self.command("pg_ctl")
                .args(["start", "--wait", "--log=log", "-o", &options]),
        );
    }

    /// Stops the server as a crash would.
    pub fn stop(&self) {
        output_of(&mut self.stop_command());
    }

    /// Runs one statement as the superuser, even while the database is read-only, and gives its rows.
    pub fn run(&self, statement: &str) -> String {
        let mut psql = self.command("psql");
        psql.env("PGOPTIONS", "-c default_transaction_read_only=off");
        let rows = output_of(psql.args(["-XAt", "-d", &self.url(), "-c", statement]));
        rows.trim().into()
    }

    /// Restarts the server with TLS, and with this certificate and key in PEM.
    pub fn serve_tls(&self, certificate: &str, key: &str) {
        self.write("data/server.crt", certificate);
        self.write("data/server.key", key);
        self.run("ALTER SYSTEM SET ssl = on");
        self.stop();
        self.start();
    }

    /// Writes a file that only the cluster's owner can read.
    pub(crate) fn write(&self, name: &str, content: &str) {
        let path = self.directory.path().join(name);
        fs::write(&path, content).expect("a written file");
        fs::set_permissions(&path, Permissions::from_mode(0o600)).expect("a private file");
        let owner = self.owner.as_ref().map(|owner| owner.uid.as_raw());
        std::os::unix::fs::chown(&path, owner, None).expect("a file that postgres owns");
    }

    fn stop_command(&self) -> Command {
        let mut command = self.command("pg_ctl");
        command.args(["stop", "--wait", "--mode=immediate"]);
        command
    }

    fn command(&self, program: &str) -> Command {
        self.as_owner(self.programs.join(program))
    }

    pub(crate) fn as_owner(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.directory)
            .env("PGDATA", self.directory.path().join("data"));
        if let Some(owner) = &self.owner {
            command.uid(owner.uid.as_raw()).gid(owner.gid.as_raw());
        }
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Fails, harmlessly, if the test left it stopped.
        let _ = self.stop_command().output();
    }
}

pub(crate) fn free_port() -> u16 {
    let free = TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
    free.expect("a free port").port()
}

fn output_of(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {complaint}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}
