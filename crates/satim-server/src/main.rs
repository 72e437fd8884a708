//! `satim`: a payment API, checkout pages and signed webhooks for SATIM, in one binary.
//!
//! Start at [`service::Service`], which joins the libraries as the [`settings`] say, and at
//! [`routes`], which lists all that is served. Nothing here decides anything about money.

mod api;
mod callbacks;
mod cli;
mod dates;
mod health;
mod http;
mod logs;
mod metrics;
mod routes;
mod secrets;
mod service;
mod settings;

fn main() -> std::process::ExitCode {
    cli::main()
}
