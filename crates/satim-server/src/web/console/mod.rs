//! The operators' pages, under `/console`. Start at [`routes`], which lists them all.
//!
//! [`visit`] reads each request, [`access`] decides who may make it, and a handler asks the
//! libraries. Only a POST changes anything.

mod access;
mod allowance;
mod audit;
mod bills;
mod customers;
mod failure;
mod forms;
mod frame;
mod imports;
mod jobs;
mod journal;
mod keys;
mod links;
mod mailing;
mod merchant_path;
mod merchants;
mod payments;
mod people;
mod period;
mod preferences;
mod routes;
mod secrets;
mod settings;
mod statements;
mod today;
mod upload;
mod visit;
mod webhooks;
mod whereabouts;

use std::sync::Arc;

use axum::Router;
use axum::extract::FromRef;
use tokio::sync::Semaphore;
use url::Url;

pub(crate) use self::merchant_path::with_merchant_paths;
use crate::service::Service;
use crate::web::http::Gate;
use crate::web::page::{self, Policy};

pub(crate) const PATH: &str = "/console";
const PAGE_SIZE: usize = 50;
const ADOPT_COMMAND: &str = "satim payments adopt ORDER_ID";
/// Each takes a core and 19 MiB, and payments must go on meanwhile.
const PASSWORD_CHECKS_AT_ONCE: usize = 2;
/// Anyone can try to log in. Past this many tries under way, the next is refused at once.
const MAX_WAITING_LOGINS: usize = 64;

/// What every page needs. Cheap to clone.
#[derive(Clone)]
struct Console {
    service: Service,
    /// [`PATH`] as a browser sees it, behind a proxy that may add a prefix.
    root: Arc<str>,
    is_https: bool,
    style: Arc<str>,
    script: Arc<str>,
    logins: Arc<Gate>,
    password_checks: Arc<Semaphore>,
    allowances: Arc<allowance::Allowances>,
}

pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let public_url = Url::parse(&service.settings.public_url())?;
    let console = Console {
        service: service.clone(),
        root: format!("{}{PATH}", public_url.path().trim_end_matches('/')).into(),
        is_https: public_url.scheme() == "https",
        style: page::inline(concat!(
            include_str!("../../../templates/console/style.css"),
            include_str!("../../../templates/console/agency.css"),
            include_str!("../../../templates/console/journal.css"),
            include_str!("../../../templates/console/keys.css"),
            include_str!("../../../templates/console/people.css"),
            include_str!("../../../templates/console/bills.css"),
            include_str!("../../../templates/console/customers.css"),
            include_str!("../../../templates/console/details.css"),
            include_str!("../../../templates/console/imports.css"),
            include_str!("../../../templates/console/statements.css"),
            include_str!("../../../templates/console/links.css"),
            include_str!("../../../templates/console/mailing.css")
        ))
        .into(),
        script: page::inline(include_str!("../../../templates/console/script.js")).into(),
        allowances: Arc::default(),
        logins: Gate::new(MAX_WAITING_LOGINS, PASSWORD_CHECKS_AT_ONCE).into(),
        password_checks: Semaphore::new(PASSWORD_CHECKS_AT_ONCE).into(),
    };
    Policy {
        style: &console.style,
        script: &console.script,
        form_targets: &[],
    }
    .protect(routes::all(&console))
}

impl FromRef<Console> for Service {
    fn from_ref(console: &Console) -> Self {
        console.service.clone()
    }
}
