//! Limits on guessing passwords and codes, shared by all instances.
//!
//! A try is stored before its password is checked, and forgotten only if it was right, so tries
//! made at the same moment cannot slip under a limit together.

use std::net::{IpAddr, Ipv6Addr};

use jiff::SignedDuration;
use satim_inbox::{Database, Result, retry_on_deadlock};

use super::{Person, digest, new_token};
use crate::service::Change;
use crate::settings::OperatorName;

pub(crate) const WINDOW: SignedDuration = SignedDuration::from_mins(15);
/// Far below [`MAX_TRIES_OF_A_NAME`], so that one stranger cannot lock an operator out.
const MAX_TRIES_OF_A_NAME_FROM_AN_ADDRESS: u64 = 5;
const MAX_TRIES_FROM_AN_ADDRESS: u64 = 20;
const MAX_TRIES_OF_A_NAME: u64 = 50;

const OURS: &str = "server_login_tries WHERE app = $1 AND environment = $2";
const FORGET: &str =
    "DELETE FROM server_login_tries WHERE app = $1 AND environment = $2 AND name = $3";

/// One try to log in.
pub(crate) struct LoginTry<'a> {
    database: &'a Database,
    id: String,
    /// A digest, since people type their password there by mistake.
    name: String,
    address: String,
}

impl<'a> LoginTry<'a> {
    pub(crate) fn new(database: &'a Database, name: &str, address: IpAddr) -> Self {
        Self {
            database,
            id: new_token(),
            name: login_counter(name),
            address: subscriber(address).to_string(),
        }
    }

    /// A new password is refused if another account of that address has it, so it is a guess too.
    /// It is counted apart, since whoever resets a password has often just used up their tries.
    pub(crate) fn of_new_password(database: &'a Database, email: &str, address: IpAddr) -> Self {
        let name = new_password_counter(email);
        Self {
            database,
            id: new_token(),
            address: format!("{} {name}", subscriber(address)),
            name,
        }
    }

    /// Only somebody with the password gets this far, so the lowest limit holds from any address.
    pub(crate) fn of_code(database: &'a Database, person: &Person) -> Self {
        Self {
            database,
            id: new_token(),
            name: code_counter(person),
            address: code_counter(person),
        }
    }

    /// Counts it, unless it is over a limit. Then its password must not be looked at.
    pub(crate) async fn admit(&self) -> Result<bool> {
        // Reading first keeps a flood from writing.
        if !self.has_room_for(1).await? {
            return Ok(false);
        }
        let (database, id, now) = (self.database, &self.id, self.database.now());
        let prune = || {
            database
                .scoped(format!("DELETE FROM {OURS} AND tried_at <= $3"))
                .bind(now - WINDOW)
                .execute()
        };
        retry_on_deadlock(prune).await?;
        let insert = "INSERT INTO server_login_tries (app, environment, id, name, address, tried_at) VALUES ($1, $2, $3, $4, $5, $6)";
        database
            .scoped(insert)
            .bind(id)
            .bind(&self.name)
            .bind(&self.address)
            .bind(now)
            .execute()
            .await?;
        let is_admitted = self.has_room_for(0).await?;
        if !is_admitted {
            self.forget().await?;
        }
        Ok(is_admitted)
    }

    /// This try does not count, and the earlier ones still do.
    pub(crate) async fn forget(&self) -> Result<()> {
        let query = self
            .database
            .scoped(format!("DELETE FROM {OURS} AND id = $3"));
        query.bind(&self.id).execute().await.map(drop)
    }

    /// The password was right, so the earlier tries from there were slips.
    pub(crate) async fn succeed(self) -> Result<()> {
        let forget = || {
            let query = self
                .database
                .scoped(format!("DELETE FROM {OURS} AND name = $3 AND address = $4"));
            query.bind(&self.name).bind(&self.address).execute()
        };
        retry_on_deadlock(forget).await.map(drop)
    }

    async fn has_room_for(&self, more: u64) -> Result<bool> {
        let query = self.database.scoped(format!(
            "SELECT COUNT(*) FILTER (WHERE name = $3 AND address = $4) AS of_both,
                    COUNT(*) FILTER (WHERE name = $3) AS of_name,
                    COUNT(*) FILTER (WHERE address = $4) AS of_address
             FROM {OURS} AND tried_at > $5"
        ));
        let counts = query
            .bind(&self.name)
            .bind(&self.address)
            .bind(self.database.now() - WINDOW)
            .one()
            .await?;
        let count = |column| counts.get::<u64>(column).map(|count| count + more);
        Ok(count("of_both")? <= MAX_TRIES_OF_A_NAME_FROM_AN_ADDRESS
            && count("of_address")? <= MAX_TRIES_FROM_AN_ADDRESS
            && count("of_name")? <= MAX_TRIES_OF_A_NAME)
    }
}

impl Change<'_> {
    /// Forgets a person's wrong passwords and codes.
    pub(crate) async fn unlock(&mut self, person: &Person) -> Result<()> {
        self.forget_tries(person).await?;
        let delete = self.on_service(FORGET).bind(code_counter(person));
        delete.execute().await?;
        self.audit("operator.unlocked", &person.label, "").await
    }

    pub(super) async fn forget_tries(&mut self, person: &Person) -> Result<()> {
        for counter in [login_counter, new_password_counter] {
            let delete = self.on_service(FORGET).bind(counter(&person.name));
            delete.execute().await?;
        }
        Ok(())
    }
}

fn login_counter(name: &str) -> String {
    digest("name", &OperatorName::fold(name))
}

fn new_password_counter(email: &str) -> String {
    digest("new-password", email)
}

fn code_counter(person: &Person) -> String {
    digest("code", &person.id)
}

/// An IPv6 subscriber has a whole /64 to choose from.
pub(super) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}
