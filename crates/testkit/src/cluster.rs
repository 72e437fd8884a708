use std::net::TcpListener;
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
    port: u16,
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
        let free = TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
        let cluster = Self {
            directory,
            programs: programs.trim().into(),
            owner,
            port: free.expect("a free port").port(),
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

    fn stop_command(&self) -> Command {
        let mut command = self.command("pg_ctl");
        command.args(["stop", "--wait", "--mode=immediate"]);
        command
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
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

fn output_of(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {complaint}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}
