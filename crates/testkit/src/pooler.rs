use std::process::Stdio;

use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::cluster::free_port;
use crate::{Cluster, eventually};

/// Where Debian puts it, outside an ordinary user's `PATH`.
const PROGRAM: &str = "/usr/sbin/pgbouncer";

/// PgBouncer on loopback, in front of a [`Cluster`]. It is stopped on drop.
#[derive(Debug)]
pub struct Pooler {
    _killed_on_drop: Child,
    port: u16,
}

impl Pooler {
    /// Starts it with this `pool_mode`, and otherwise with its own defaults.
    pub async fn start(cluster: &Cluster, mode: &str) -> Self {
        let port = free_port();
        cluster.write("users.txt", r#""postgres" "pooled""#);
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = md5\nauth_file = users.txt\npool_mode = {mode}\n",
            cluster.port
        );
        cluster.write("pgbouncer.ini", &settings);
        // Like PostgreSQL, it refuses to run as root.
        let mut command = Command::from(cluster.as_owner(PROGRAM));
        command.arg("pgbouncer.ini").stderr(Stdio::null());
        let child = command.kill_on_drop(true).spawn().expect("PgBouncer");
        eventually("PgBouncer listens", || async {
            TcpStream::connect(("127.0.0.1", port)).await.is_ok()
        })
        .await;
        Self {
            _killed_on_drop: child,
            port,
        }
    }

    /// The URL of the cluster's `postgres` database, through the pooler.
    pub fn url(&self) -> String {
        format!(
            "postgres://postgres:pooled@127.0.0.1:{}/postgres",
            self.port
        )
    }
}
