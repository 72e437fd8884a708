//! M4: a new login must not orphan the orders of the old one, so its credentials are kept.

use toml::{Table, Value};

use super::{Document, Fault, bounds};

const ACCOUNT_KEYS: [&str; 4] = ["base_url", "username", "password", "terminal_id"];

impl Document {
    /// Lists under `gateway.former` the accounts of `earlier` that this document does not name.
    ///
    /// One that never made an order, such as a mistyped login, is kept only while it is the last:
    /// an instance may be using it for a moment more.
    pub(crate) fn keep_accounts_of(&mut self, earlier: &Self, has_orders: impl Fn(&str) -> bool) {
        let (Some(Value::Table(gateway)), Some(Value::Table(before))) =
            (self.0.get_mut("gateway"), earlier.0.get("gateway"))
        else {
            return;
        };
        let is_replaced = login(gateway) != login(before);
        let older = former(before).filter(|it| !is_replaced || has_orders(login(it)));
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
    }
}
