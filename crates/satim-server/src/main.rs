//! `satim`: a payment API, checkout pages and signed webhooks for SATIM, in one binary.
//!
//! Start at [`service::Service`], which joins the libraries as the [`settings`] say, and at
//! [`web`], which lists all that is served. Nothing here decides anything about money.
//!
//! Imports go one way: [`cli`], [`web`], [`service`], [`notices`], [`settings`], [`text`].

mod cli;
mod notices;
mod service;
mod settings;
mod text;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
