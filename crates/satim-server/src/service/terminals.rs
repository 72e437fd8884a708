//! Noticing that the settings file's terminal has changed, when nobody has said so.
//!
//! It may be a second shop that was given the first one's database and `app`. The two then share
//! their payments and references, and one shop's `order-1` can look paid to the other.

use std::collections::HashSet;
use std::fmt;

use jiff::Timestamp;
use satim::Client;
use satim_inbox::{Result, with_causes};
use satim_payments::ALGIERS;
use sha2::{Digest, Sha256};

use super::Merchant;
use crate::settings::{Gateway, Secret};

const FINGERPRINT_BYTES: usize = 6;

/// A login and terminal that have served this app, and that its settings do not name.
pub(crate) struct Unannounced {
    fingerprint: String,
    seen_at: Timestamp,
}

/// Records the terminal that is about to serve, and logs any other. It never stops the start.
pub(crate) async fn note_at_start(home: &Merchant) {
    match record(home).await {
        Ok(others) => {
            for other in others {
                tracing::error!(app = home.name(), advice = other.advice(), "{other}");
            }
        }
        Err(error) => {
            let cause = with_causes(&error);
            tracing::warn!(cause, "the gateway's terminal could not be recorded");
        }
    }
}

async fn record(home: &Merchant) -> Result<Vec<Unannounced>> {
    if let Some(gateway) = &home.settings.gateway {
        let insert = home.database.scoped(
            "INSERT INTO server_terminals (app, environment, fingerprint, seen_at)
             VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(fingerprint(&gateway.username, &gateway.terminal_id));
        insert.bind(home.database.now()).execute().await?;
    }
    unannounced(home).await
}

/// Oldest first. A stored merchant has none, because whoever changes its terminal says so by that.
pub(crate) async fn unannounced(merchant: &Merchant) -> Result<Vec<Unannounced>> {
    let gateway = merchant.settings.gateway.as_ref();
    let Some(named) = gateway.filter(|_| merchant.is_home).map(named_by) else {
        return Ok(Vec::new());
    };
    let recorded = merchant.database.scoped(
        "SELECT fingerprint, seen_at FROM server_terminals
         WHERE app = $1 AND environment = $2 ORDER BY seen_at",
    );
    let mut others = Vec::new();
    for row in recorded.all().await? {
        let (fingerprint, seen_at) = (row.get("fingerprint")?, row.get("seen_at")?);
        if !named.contains(&fingerprint) {
            others.push(Unannounced {
                fingerprint,
                seen_at,
            });
        }
    }
    Ok(others)
}

fn named_by(gateway: &Gateway) -> HashSet<String> {
    let logins = gateway.renamed_from.iter().chain([&gateway.username]);
    let present = logins.map(|login| fingerprint(login, &gateway.terminal_id));
    let former = (gateway.former.iter()).map(|it| fingerprint(&it.username, &it.terminal_id));
    let retired = (gateway.retired_terminals.iter()).map(|it| it.trim().to_ascii_lowercase());
    present.chain(former).chain(retired).collect()
}

/// Databases and settings files hold it, so it may never change. The password has no part in it.
fn fingerprint(username: &Secret, terminal_id: &Secret) -> String {
    let digest = Sha256::new_with_prefix("satim terminal|")
        .chain_update(Client::account_id_of(username.expose()))
        .chain_update(terminal_id.expose());
    hex::encode(&digest.finalize()[..FINGERPRINT_BYTES])
}

impl Unannounced {
    /// One line for each cause.
    pub(crate) fn advice(&self) -> String {
        format!(
            "If this is a second shop, give it its own `app` or its own database: until then the two see each other's payments.\n\
             If the bank gave you a new terminal, put the old username, password and terminal_id under [[gateway.former]], so that its orders are still read and refunded.\n\
             If the bank only renamed your login, add under [gateway]: renamed_from = [\"the old username\"]\n\
             If the other terminal is no longer used and you lack its password, add under [gateway]: retired_terminals = [\"{}\"]",
            self.fingerprint
        )
    }
}

impl fmt::Display for Unannounced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "this database and app were also served with another gateway login or terminal, first on {}",
            ALGIERS
                .to_datetime(self.seen_at)
                .strftime("%Y-%m-%d at %H:%M")
        )
    }
}
