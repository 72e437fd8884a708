//! `satim`: a payment API, checkout pages and signed webhooks for SATIM, in one binary.
//!
//! Start at [`service::Service`], which joins the libraries as the [`settings`] say, and at
//! [`routes`], which lists all that is served. Nothing here decides anything about money.

mod api;
mod callbacks;
mod checkout;
mod cli;
mod console;
mod dates;
mod digits;
mod health;
mod http;
mod i18n;
mod logs;
mod mail;
mod metrics;
mod page;
mod passwords;
mod receipt;
mod routes;
mod secrets;
mod service;
mod settings;
mod tables;

fn main() -> std::process::ExitCode {
    cli::main()
}
