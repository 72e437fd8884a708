//! M4: a new login must not orphan the orders of the old one, so its credentials are kept.

use toml::{Table, Value};

use super::{Document, Fault, bounds};
use crate::settings::Settings;

const ACCOUNT_KEYS: [&str; 4] = ["base_url", "username", "password", "terminal_id"];

impl Document {
    /// Lists under `gateway.former` the accounts of `earlier` that this document does not name.
    ///
    /// One that never made an order, such as a mistyped login, is kept only while it is the last:
    /// an instance may be using it for a moment more. `former = []` forgets the earlier ones.
    pub(crate) fn keep_accounts_of(&mut self, earlier: &Self, has_orders: impl Fn(&str) -> bool) {
        let (Some(Value::Table(gateway)), Some(Value::Table(before))) =
            (self.0.get_mut("gateway"), earlier.0.get("gateway"))
        else {
            return;
        };
        let is_replaced = login(gateway) != login(before);
        let forgets = gateway.get("former") == Some(&Value::Array(Vec::new()));
        let older = former(before).filter(|it| !forgets && (!is_replaced || has_orders(login(it))));
        let mut kept: Vec<Table> = Vec::new();
        for account in former(gateway).chain([before]).chain(older) {
            let is_same = |other: &Table| login(other) == login(account);
            if !is_same(gateway) && !kept.iter().any(is_same) {
                let mut account = account.clone();
                account.retain(|key, _| ACCOUNT_KEYS.contains(&key));
                kept.push(account);
            }
        }
        if kept.is_empty() {
            gateway.remove("former");
        } else {
            gateway.insert("former".into(), kept.into());
        }
    }

    /// A former account with no address has that of the present one. So when the address changes,
    /// each keeps the earlier one: its orders are there, and its password must go nowhere else.
    /// One whose address the service no longer allows is dropped, or the merchant could not open.
    pub(crate) fn pin_former_addresses(&mut self, earlier: &Self, service: &Settings) {
        let has_moved = self.gateway_address() != earlier.gateway_address();
        let before = earlier.0.get("gateway").and_then(Value::as_table);
        let mut known = earlier.former_logins();
        known.extend(before.map(login));
        let address = (earlier.gateway_address()).unwrap_or(service.environment.base_url());
        let accounts = self
            .0
            .get_mut("gateway")
            .and_then(|it| it.get_mut("former"));
        let Some(Value::Array(accounts)) = accounts else {
            return;
        };
        for account in accounts.iter_mut().filter_map(Value::as_table_mut) {
            if has_moved && known.contains(&login(account)) {
                account.entry("base_url").or_insert(address.into());
            }
        }
        accounts.retain(|account| {
            let address = account.get("base_url").and_then(Value::as_str);
            service.allow_private_urls || address.is_none_or(bounds::is_satims)
        });
        if accounts.is_empty() {
            self.set("gateway.former", None);
        }
    }

    /// None for SATIM's usual one.
    pub(crate) fn gateway_address(&self) -> Option<&str> {
        self.0.get("gateway")?.get("base_url")?.as_str()
    }

    /// Whether it names a gateway that this service does not let a merchant call.
    pub(crate) fn has_forbidden_gateway(&self, service: &Settings) -> bool {
        !service.allow_private_urls && !self.gateway_address().is_none_or(bounds::is_satims)
    }

    /// Keeping an account may have passed the limit.
    pub(crate) fn check_former_accounts(&self) -> Result<(), Fault> {
        bounds::check_former_accounts(self.former_logins().len())
    }

    /// The login of each former account.
    pub(crate) fn former_logins(&self) -> Vec<&str> {
        let gateway = self.0.get("gateway").and_then(Value::as_table);
        gateway.into_iter().flat_map(former).map(login).collect()
    }
}

fn former(gateway: &Table) -> impl Iterator<Item = &Table> {
    let accounts = gateway.get("former").and_then(Value::as_array);
    accounts.into_iter().flatten().filter_map(Value::as_table)
}

/// A secret is a text, or `{ value = "…" }`.
fn login(account: &Table) -> &str {
    let username = account.get("username");
    let username = username.map(|it| it.get("value").unwrap_or(it));
    username.and_then(Value::as_str).unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(login: &str) -> Document {
        let text = format!("[gateway]\nusername = '{login}'\npassword = 'p'\ntimeout = '1s'");
        Document(text.parse().unwrap())
    }

    #[test]
    fn m4_a_replaced_login_is_kept_for_as_long_as_it_may_have_orders() {
        let mut stored = document("first");
        for (login, former) in [
            ("first", &[][..]),
            ("mistyped", &["first"]),
            ("second", &["mistyped", "first"]),
            ("second", &["mistyped", "first"]),
            ("third", &["second", "first"]),
            (" first ", &["third", "second"]),
        ] {
            let mut next = document(login);
            next.keep_accounts_of(&stored, |login| login != "mistyped");
            assert_eq!(next.former_logins(), former, "{login}");
            stored = next;
        }
        let mut closed = document("first");
        closed.0["gateway"]
            .as_table_mut()
            .unwrap()
            .insert("former".into(), Value::Array(Vec::new()));
        closed.keep_accounts_of(&stored, |_| true);
        assert!(closed.former_logins().is_empty());
    }

    #[test]
    fn a_former_account_keeps_its_address_for_as_long_as_the_service_allows_it() {
        let formers = |from: Option<&str>, to: Option<&str>, allows_private: bool| {
            let service = format!("environment = 'test'\nallow_private_urls = {allows_private}");
            let (mut earlier, mut next) = (document("old"), document("new"));
            earlier.set("gateway.base_url", from.map(Value::from));
            next.set("gateway.base_url", to.map(Value::from));
            next.keep_accounts_of(&earlier, |_| true);
            next.pin_former_addresses(&earlier, &toml::from_str(&service).unwrap());
            let accounts = former(next.0["gateway"].as_table().unwrap());
            Vec::from_iter(accounts.map(|it| it.get("base_url").cloned()))
        };
        let (simulator, satim) = (
            Some("http://127.0.0.1:8081"),
            satim::Environment::Test.base_url(),
        );
        assert_eq!(formers(None, None, true), [None]);
        assert_eq!(formers(None, simulator, true), [Some(satim.into())]);
        assert_eq!(formers(simulator, None, true), [simulator.map(Value::from)]);
        assert_eq!(formers(simulator, None, false), []);
    }
}
