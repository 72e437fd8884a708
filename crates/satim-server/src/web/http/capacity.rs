//! How many clients can be connected without starving the jobs of sockets.

use std::sync::LazyLock;

const MAX_CONNECTIONS: u64 = 4096;
const MIN_CONNECTIONS: u64 = 16;
/// A request may open a connection of its own, to the gateway.
const FILES_PER_CONNECTION: u64 = 2;
/// For the database, and the jobs' calls to the gateway, the webhooks and the mail server.
const RESERVED_FILES: u64 = 256;
/// One for each job that stored merchants may run at once. A single shop needs none of these.
const MERCHANTS_FILES: u64 = 4096;

/// How many connections were open when a request arrived.
#[derive(Clone, Copy)]
pub(crate) struct Occupancy(pub usize);

/// Further clients wait in the system's queue until a connection closes.
pub(crate) fn max_connections() -> usize {
    static CONNECTIONS: LazyLock<usize> = LazyLock::new(within_the_file_limit);
    *CONNECTIONS
}

fn within_the_file_limit() -> usize {
    let wanted = RESERVED_FILES + MAX_CONNECTIONS * FILES_PER_CONNECTION;
    let files = raise_file_limit(wanted + MERCHANTS_FILES).unwrap_or(wanted);
    let connections = (files.saturating_sub(RESERVED_FILES) / FILES_PER_CONNECTION)
        .clamp(MIN_CONNECTIONS, MAX_CONNECTIONS);
    if connections < MAX_CONNECTIONS {
        tracing::warn!(
            connections,
            "the limit on open files bounds the connections: raise it to {wanted} (ulimit -n)"
        );
    }
    connections as usize
}

/// Gives the limit that is then in force. Most systems start a process at 1,024 or less.
#[cfg(unix)]
fn raise_file_limit(wanted: u64) -> Option<u64> {
    use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, rlim_t, setrlimit};
    let (soft, hard) = getrlimit(RLIMIT_NOFILE).ok()?;
    let raised = hard.min(wanted as rlim_t).max(soft);
    Some(setrlimit(RLIMIT_NOFILE, raised, hard).map_or(soft, |()| raised) as u64)
}

#[cfg(not(unix))]
fn raise_file_limit(_: u64) -> Option<u64> {
    None
}
