//! What every route shares: connections, request ids, limits and errors.

mod body;
mod capacity;
mod client_address;
mod codes;
mod connections;
mod gate;
mod observe;
mod problem;
pub(crate) mod sheets;
mod unread;

pub(crate) use body::{HeldBytes, MAX_HELD_BODY_BYTES, read_body};
pub(crate) use capacity::{Occupancy, max_connections};
pub(crate) use client_address::ClientAddress;
pub(crate) use connections::serve;
pub(crate) use gate::{Entry, Gate};
pub(crate) use observe::{note_merchant, observe};
pub(crate) use problem::Problem;

/// How long a client has to send its headers, and again its body. It also ends idle connections.
const SEND_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);
