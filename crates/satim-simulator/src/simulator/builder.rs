use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::serve::ListenerExt;
use jiff::Timestamp;
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::orders_file;
use crate::bank::clock::Clock;
use crate::bank::{Gateway, Logins};
use crate::http::{Shared, courier};
use crate::{Login, Simulator, Switches};

/// A name that never resolves, so a request that misses the router reaches nobody.
const NO_SOCKET_ORIGIN: &str = "https://simulator.invalid";
/// 2027-01-01T00:00:00Z.
const NO_SOCKET_START: Timestamp = Timestamp::constant(1_798_761_600, 0);

/// Sets up a [`Simulator`].
///
/// ```
/// use satim_simulator::Simulator;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> std::io::Result<()> {
/// let gateway = Simulator::builder()
///     .switch(|switches| switches.strict_fields = true)
///     .start()
///     .await?;
/// assert!(gateway.url().starts_with("http://127.0.0.1:"));
/// # Ok(()) }
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct SimulatorBuilder {
    address: Option<SocketAddr>,
    listener: Option<TcpListener>,
    public_url: Option<String>,
    seed: Option<u64>,
    frozen_at: Option<Timestamp>,
    switches: Switches,
    logins: Logins,
    latency: Duration,
    orders_file: Option<PathBuf>,
}

impl SimulatorBuilder {
    /// Listens here. Default: a free port on loopback.
    ///
    /// The control routes have no login, so choose an address that only you can reach.
    pub fn listen(mut self, address: SocketAddr) -> Self {
        self.address = Some(address);
        self
    }

    /// Serves on a socket that is already open, instead of [`listen`](Self::listen)'s address.
    pub fn listener(mut self, listener: TcpListener) -> Self {
        self.listener = Some(listener);
        self
    }

    /// The origin of form URLs, for a simulator behind a proxy. Default: the host that was called.
    pub fn public_url(mut self, origin: &str) -> Self {
        self.public_url = Some(origin.trim_end_matches('/').to_owned());
        self
    }

    /// Makes order ids and approval codes the same on every run.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Stops the clock at this time, so that only [`Simulator::advance`] moves it.
    pub fn frozen_at(mut self, time: Timestamp) -> Self {
        self.frozen_at = Some(time);
        self
    }

    /// Makes each call to the API take this much real time, half before it acts and half after.
    pub fn latency(mut self, latency: Duration) -> Self {
        self.latency = latency;
        self
    }

    /// Makes [`start`](Self::start) load the orders from this file, and save each change to it
    /// before anybody is told of that change. Only one simulator may use a file at a time.
    ///
    /// The clock keeps what it was advanced by. Calls, callbacks, faults, misreports, logins and
    /// switches are not kept.
    pub fn orders_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.orders_file = Some(path.into());
        self
    }

    /// Adds a login beside the default one, or replaces the one that has its name.
    pub fn login(mut self, login: Login) -> Self {
        self.logins.put(login);
        self
    }

    /// Changes the switches that it starts with.
    pub fn switch(mut self, change: impl FnOnce(&mut Switches)) -> Self {
        change(&mut self.switches);
        self
    }

    /// Serves HTTP on the current Tokio runtime, until the last clone of the simulator is dropped.
    ///
    /// # Errors
    ///
    /// If the address cannot be listened on, or the [`orders_file`](Self::orders_file) cannot be
    /// used. A damaged file gives [`io::ErrorKind::InvalidData`], and is left as it is.
    pub async fn start(self) -> io::Result<Simulator> {
        let listener = match self.listener {
            Some(listener) => listener,
            None => {
                TcpListener::bind(self.address.unwrap_or((Ipv4Addr::LOCALHOST, 0).into())).await?
            }
        };
        let address = reachable(listener.local_addr()?);
        let clock = self.frozen_at.map_or_else(Clock::running, Clock::frozen);
        let seed = self.seed.unwrap_or_else(rand::random);
        let mut gateway = Gateway::new(clock, seed, self.switches, self.logins);
        let keeper = (self.orders_file)
            .map(|path| orders_file::open(path, &mut gateway))
            .transpose()?;
        let shared = Arc::new(Shared {
            gateway: Mutex::new(gateway),
            keeper: keeper.map(Mutex::new),
            follows_host: self.public_url.is_none(),
            origin: self
                .public_url
                .unwrap_or_else(|| format!("http://{address}")),
            has_socket: true,
            latency: self.latency,
            call_held: Notify::new(),
            stop: CancellationToken::new(),
        });
        let simulator = Simulator::new(Arc::clone(&shared));
        // Without the option a reply is only slower, so failing to set it is no error.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let stopped = shared.stop.clone().cancelled_owned();
        tokio::spawn(
            axum::serve(listener, simulator.router())
                .with_graceful_shutdown(stopped)
                .into_future(),
        );
        tokio::spawn(courier::run(shared));
        Ok(simulator)
    }

    /// A simulator that opens no socket, starts no task and repeats exactly.
    ///
    /// Call it through [`Simulator::router`]. Its clock is frozen (by default at the start of 2027),
    /// its seed defaults to 0, its callbacks are recorded but not sent, and it uses no file.
    pub fn without_socket(self) -> Simulator {
        let clock = Clock::frozen(self.frozen_at.unwrap_or(NO_SOCKET_START));
        Simulator::new(Arc::new(Shared {
            gateway: Mutex::new(Gateway::new(
                clock,
                self.seed.unwrap_or(0),
                self.switches,
                self.logins,
            )),
            keeper: None,
            follows_host: false,
            origin: self
                .public_url
                .unwrap_or_else(|| NO_SOCKET_ORIGIN.to_owned()),
            has_socket: false,
            latency: self.latency,
            call_held: Notify::new(),
            stop: CancellationToken::new(),
        }))
    }
}

/// "Every interface" is not an address that a client can call.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => address,
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST, address.port()).into(),
    }
}
