//! The passwords of stored accounts: choosing one, changing it, and resetting it.

use std::net::IpAddr;

use jiff::SignedDuration;
use satim::Language;
use sha2::{Digest, Sha256};

use super::links::{Link, Printed, Purpose, dead_link, new_id};
use super::requests::{COUNT, Counts, Kind, Request};
use super::throttle::subscriber;
use super::{Person, bad_email, new_token, parse_email, refusal};
use crate::service::{Change, Commons, Service};

const PRINTED_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// How often strangers may say that a password was forgotten.
const MAX_REQUESTS_OF_AN_ADDRESS_AN_HOUR: u64 = 3;
const MAX_REQUESTS_FROM_A_NETWORK_AN_HOUR: u64 = 10;
const MAX_REQUESTS_AN_HOUR: u64 = 300;

impl Commons {
    /// The accounts of one address share their salt. A login then costs one hash however many there
    /// are, and its delay tells nothing about them.
    pub(crate) async fn password_salt(&self, email: &str) -> satim_inbox::Result<[u8; 16]> {
        let sql = "SELECT salt FROM server_login_rules WHERE app = $1 AND environment = $2";
        let row = self.database.scoped(sql).optional().await?;
        // Without the row, nobody was ever invited.
        let ours: String = row
            .map(|it| it.get("salt"))
            .transpose()?
            .unwrap_or_default();
        let digest = Sha256::digest(format!("{ours}:{email}"));
        Ok(std::array::from_fn(|position| digest[position]))
    }

    /// The person whose password this token resets, if it still does.
    pub(crate) async fn person_to_reset(&self, token: &str) -> anyhow::Result<Option<Person>> {
        let link = self.open_link(&mut (&self.database).into(), token).await?;
        match link.map(|it| it.purpose) {
            Some(Purpose::Reset { operator }) => self.person(&operator).await,
            _ => Ok(None),
        }
    }
}

impl Service {
    /// Does the same for any address. Only the job looks for its accounts.
    pub(crate) async fn ask_for_reset(
        &self,
        email: &str,
        language: Language,
        from: IpAddr,
    ) -> anyhow::Result<()> {
        let request = Request {
            id: &new_id(),
            kind: Kind::Forgotten,
            source: &subscriber(from).to_string(),
            email: &parse_email(email).ok_or_else(bad_email)?,
            language: Some(language),
        };
        let since = self.database.now() - HOUR;
        // Reading first keeps a flood from holding up the service's changes.
        ensure_room(request.count(self.database.scoped(COUNT), since).await?)?;
        let mut change = self.change("").await?;
        ensure_room(request.count(change.on_service(COUNT), since).await?)?;
        change.add_request(&request).await?;
        Ok(change.commit().await?)
    }

    /// Uses up the link. TOTP stays as it is.
    pub(crate) async fn reset_password(&self, token: &str, hash: &str) -> anyhow::Result<()> {
        let person = self.person_to_reset(token).await?.ok_or_else(dead_link)?;
        let mut change = self.change(&person.label).await?;
        change.take_link(token).await?;
        change.write_password(&person.id, hash).await?;
        change.forget_tries(&person).await?;
        change
            .audit("operator.password_reset", &person.label, "")
            .await?;
        Ok(change.commit().await?)
    }
}

fn ensure_room(earlier: Counts) -> anyhow::Result<()> {
    let has_room = earlier.of_email < MAX_REQUESTS_OF_AN_ADDRESS_AN_HOUR
        && earlier.of_source < MAX_REQUESTS_FROM_A_NETWORK_AN_HOUR
        && earlier.of_all < MAX_REQUESTS_AN_HOUR;
    let refused = || refusal("too-many-resets", "too many links were asked for");
    has_room.then_some(()).ok_or_else(refused)
}

impl Change<'_> {
    /// `person` is as they were when they gave their password. Gives them as they are now.
    pub(crate) async fn change_password(
        &mut self,
        person: &Person,
        hash: &str,
    ) -> anyhow::Result<Person> {
        if self.stored_person(&person.id).await?.credential() != person.credential() {
            return Err(refusal("wrong-password", "the password has just changed"));
        }
        self.write_password(&person.id, hash).await?;
        self.audit("operator.password_changed", &person.label, "")
            .await?;
        self.stored_person(&person.id).await
    }

    /// It replaces the person's earlier links. `by` and `form` are as for an invitation.
    pub(crate) async fn print_reset_link(
        &mut self,
        id: &str,
        by: Option<&Person>,
        form: Option<String>,
    ) -> anyhow::Result<Printed> {
        let person = self.stored_person(id).await?;
        let link = Link {
            id: form.unwrap_or_else(new_id),
            email: person.name,
            purpose: Purpose::Reset {
                operator: person.id,
            },
            made_by: by.map(|it| it.id.clone()),
            expires_at: self.tx.now() + PRINTED_LIFETIME,
        };
        let request = Request {
            id: &link.id,
            kind: Kind::PrintedReset,
            source: "",
            email: &link.email,
            language: None,
        };
        self.add_request(&request).await?;
        self.delete_reset_links(id).await?;
        self.audit("operator.reset_link_made", &person.label, "")
            .await?;
        Ok(self.service.add_link(&mut self.tx, &link).await?)
    }

    pub(super) async fn ensure_login_rules(&mut self) -> satim_inbox::Result<()> {
        let sql = "INSERT INTO server_login_rules (app, environment, salt, requires_totp)
                   VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let insert = self.on_service(sql).bind(new_token()).bind(false);
        insert.execute().await.map(drop)
    }

    pub(super) async fn add_account(
        &mut self,
        id: &str,
        email: &str,
        hash: &str,
    ) -> anyhow::Result<()> {
        self.ensure_distinct(id, email, hash).await?;
        let now = self.tx.now();
        let sql =
            "INSERT INTO server_operators (app, environment, id, email, password_hash, created_at)
                   VALUES ($1, $2, $3, $4, $5, $6)";
        let insert = self.on_service(sql).bind(id).bind(email).bind(hash);
        insert.bind(now).execute().await?;
        Ok(())
    }

    /// Ends the person's sessions and links.
    async fn write_password(&mut self, id: &str, hash: &str) -> anyhow::Result<()> {
        let person = self.stored_person(id).await?;
        self.ensure_distinct(id, &person.name, hash).await?;
        let sql = "UPDATE server_operators SET password_hash = $4 WHERE app = $1 AND environment = $2 AND id = $3";
        self.on_service(sql).bind(id).bind(hash).execute().await?;
        self.delete_reset_links(id).await?;
        Ok(self.end_sessions(&person).await?)
    }

    /// Deleted, so that none comes back with an earlier credential.
    pub(super) async fn end_sessions(&mut self, person: &Person) -> satim_inbox::Result<()> {
        let sql =
            "DELETE FROM server_sessions WHERE app = $1 AND environment = $2 AND credential = $3";
        self.on_service(sql)
            .bind(person.credential())
            .execute()
            .await
            .map(drop)
    }

    /// A login could not tell two accounts with one address and one password apart.
    async fn ensure_distinct(&mut self, id: &str, email: &str, hash: &str) -> anyhow::Result<()> {
        let sql = "SELECT id FROM server_operators
                   WHERE app = $1 AND environment = $2 AND email = $3 AND password_hash = $4 AND id <> $5";
        match self
            .on_service(sql)
            .bind(email)
            .bind(hash)
            .bind(id)
            .optional()
            .await?
        {
            Some(_) => Err(refusal(
                "same-password",
                "another account has this address and this password",
            )),
            None => Ok(()),
        }
    }
}
