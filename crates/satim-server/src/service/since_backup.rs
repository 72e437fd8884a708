//! What people changed after a backup was made, as the database that it replaces tells.
//!
//! Whatever took access away is done again. Nothing that gave access is, because the restore may be
//! meant to undo just that.

use std::collections::{BTreeSet, HashMap};

use satim_inbox::Row;

use super::Service;
use super::merchants::{Record, Status};
use crate::settings::Role;

const ACTOR: &str = "restore";
/// These are done again, or need not be.
const NOT_LOST: [&str; 7] = [
    "key.revoked",
    "operator.removed",
    "operator.unlocked",
    "merchant.added",
    "merchant.exported",
    "merchant.suspended",
    "merchant.removed",
];
const MOST_NAMED: usize = 20;
const UNKNOWN_CHANGES: &str = "whatever was changed since the backup is undone. A key that was revoked works \
    again, a person who was removed can log in again, and so can an old password: repeat those changes. \
    A merchant that was added since is missing, and so are its orders";

impl Service {
    /// Whether `replaced` has this very merchant, and not a later one of its name.
    pub(crate) fn namesake_in(record: &Record, replaced: &Self) -> Option<Record> {
        let theirs = replaced.listing().get(&record.name).cloned();
        theirs.filter(|it| it.created_at == record.created_at)
    }

    /// The merchants that only `replaced` has.
    pub(crate) fn merchants_lost_with(&self, replaced: &Self) -> Vec<String> {
        let theirs = replaced.listing();
        let lost = theirs
            .stored()
            .filter(|it| Self::namesake_in(it, self).is_none());
        lost.map(|it| it.name.clone()).collect()
    }

    /// Gives what a person must know, a sentence for each thing.
    pub(crate) async fn take_access_away_again(
        &self,
        replaced: Option<&Self>,
    ) -> anyhow::Result<Vec<String>> {
        let latest = "SELECT id, at FROM server_audit WHERE app = $1 AND environment = $2 ORDER BY id DESC LIMIT 1";
        let latest = self.database.scoped(latest).optional().await?;
        let since = match replaced {
            Some(replaced) => replaced.entries_after(latest.as_ref()).await?,
            None => None,
        };
        let (Some(replaced), Some(since)) = (replaced, since) else {
            return Ok(Vec::from_iter(latest.map(|_| UNKNOWN_CHANGES.into())));
        };
        let (mut said, mut lost) = (Vec::new(), BTreeSet::new());
        for entry in &since {
            let merchant: Option<String> = entry.get("merchant")?;
            let merchant = merchant.unwrap_or_else(|| self.name().into());
            let (action, subject): (String, String) = (entry.get("action")?, entry.get("subject")?);
            let is_served = merchant == self.name() || self.listing().get(&merchant).is_some();
            if action == "key.revoked" && is_served {
                let id: String = entry.get("detail")?;
                let key = self.revoke_key(&merchant, &id, ACTOR).await?;
                said.extend(key.map(|_| format!("the key {subject:?} of {merchant} was revoked since the backup, and stays revoked")));
            } else if is_served && !NOT_LOST.contains(&action.as_str()) {
                lost.insert(format!("{action} ({subject}, at {merchant})"));
            }
        }
        said.extend(self.suspend_as_in(replaced).await?);
        said.extend(self.lower_roles_to_those_in(replaced).await?);
        if !lost.is_empty() {
            let more = lost.len().saturating_sub(MOST_NAMED);
            let mut named = Vec::from_iter(lost.into_iter().take(MOST_NAMED));
            named.extend((more > 0).then(|| format!("{more} more")));
            said.push(format!(
                "the backup lacks these changes, so make again those that you need: {}",
                named.join(", ")
            ));
        }
        Ok(said)
    }

    /// None unless this log goes on from that entry of another.
    async fn entries_after(&self, entry: Option<&Row>) -> anyhow::Result<Option<Vec<Row>>> {
        let id: i64 = entry.map_or(Ok(0), |it| it.get("id"))?;
        let sql = "SELECT * FROM server_audit WHERE app = $1 AND environment = $2 AND id >= $3 ORDER BY id";
        let mut entries = self.database.scoped(sql).bind(id).all().await?;
        let Some(entry) = entry else {
            return Ok(Some(entries));
        };
        if entries.is_empty() || entries.remove(0).get::<i64>("at")? != entry.get::<i64>("at")? {
            return Ok(None);
        }
        Ok(Some(entries))
    }

    async fn suspend_as_in(&self, replaced: &Self) -> anyhow::Result<Vec<String>> {
        let (mut said, listing) = (Vec::new(), self.listing());
        let mut statuses = Vec::from_iter((listing.stored()).map(|it| {
            (
                it.name.as_str(),
                Self::namesake_in(it, replaced).map(|it| it.status),
            )
        }));
        statuses.extend(
            replaced
                .listing()
                .get(self.name())
                .map(|it| (self.name(), Some(it.status))),
        );
        for (name, status) in statuses
            .into_iter()
            .filter(|it| it.1 != Some(Status::Active))
        {
            let has_changed = self.suspend_merchant(name, true, ACTOR).await?;
            said.extend(match status {
                None => Some(format!(
                    "{name} was removed since the backup, and is back, suspended. Another service may have it: remove it again"
                )),
                _ => has_changed.then(|| format!("{name} was suspended since the backup, and stays suspended")),
            });
        }
        Ok(said)
    }

    async fn lower_roles_to_those_in(&self, replaced: &Self) -> anyhow::Result<Vec<String>> {
        let (mut said, theirs) = (Vec::new(), replaced.roles().await?);
        for (place, (email, role)) in self.roles().await? {
            let latest = theirs.get(&place).map(|it| it.1);
            if latest.is_some_and(|it| it >= role) {
                continue;
            }
            let (operator, merchant) =
                (&place.0, Some(place.1.as_str()).filter(|it| !it.is_empty()));
            let mut change = self.change(ACTOR).await?;
            match merchant.zip(latest) {
                Some((merchant, latest)) => change.change_role(operator, merchant, latest).await?,
                None => change.remove_role(operator, merchant).await?,
            }
            change.commit().await?;
            let at = merchant.unwrap_or("the service");
            said.push(format!(
                "{email} lost the role {role} at {at} since the backup, and does not get it back"
            ));
        }
        Ok(said)
    }

    /// Each stored person's address and role, by that person's id and the merchant.
    async fn roles(&self) -> anyhow::Result<HashMap<(String, String), (String, Role)>> {
        let sql = "SELECT operator, merchant, email, role FROM server_roles AS given JOIN server_operators AS person
                       ON person.app = $1 AND person.environment = $2 AND person.id = given.operator
                   WHERE given.app = $1 AND given.environment = $2";
        let read = |row: &Row| {
            let role = row.get::<String>("role")?.parse()?;
            Ok((
                (row.get("operator")?, row.get("merchant")?),
                (row.get("email")?, role),
            ))
        };
        self.database
            .scoped(sql)
            .all()
            .await?
            .iter()
            .map(read)
            .collect()
    }
}
