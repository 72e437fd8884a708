//! The gateway accounts that this process can call, and the one that each order needs (M4).

use satim::Client;

use super::gateway::Gateway;

/// By account id, with the present account first.
#[derive(Debug)]
pub(crate) struct Logins(Vec<(String, Gateway)>);

impl Logins {
    /// Of two clients for one account the later wins, and the present one wins over all: it has
    /// the newest password.
    pub(crate) fn new(
        present: &Client,
        former: &[(String, Client)],
        sends_expected_balance: bool,
    ) -> Self {
        let gateway = |client| Gateway::new(client, sends_expected_balance);
        let mut logins = Self(vec![(present.account_id(), gateway(present))]);
        for (account, client) in former.iter().rev() {
            if !logins.has(account) {
                logins.0.push((account.clone(), gateway(client)));
            }
        }
        logins
    }

    pub(crate) fn has(&self, account: &str) -> bool {
        self.gateway(account).is_some()
    }

    pub(crate) fn clients(&self) -> impl Iterator<Item = (&str, &Client)> {
        (self.0.iter()).map(|(account, gateway)| (account.as_str(), &gateway.client))
    }

    pub(super) fn gateway(&self, account: &str) -> Option<&Gateway> {
        let found = self.0.iter().find(|(id, _)| id == account);
        found.map(|(_, gateway)| gateway)
    }
}
