//! Sessions live in the database, so every instance knows them and a logout ends them everywhere.

use std::sync::Arc;

use jiff::SignedDuration;
use satim_inbox::{Database, Result, retry_on_deadlock};

use super::csrf_token;
use crate::service::Service;
use crate::service::people::{Person, digest, new_token};
use crate::settings::Role;

/// How far a login has come. A token of one stage finds nothing as a token of the other.
pub(super) struct Stage {
    purpose: &'static str,
    lifetime: SignedDuration,
}

/// The password was right, and a code must follow.
pub(super) const AWAITS_CODE: Stage = Stage {
    purpose: "awaits-code",
    lifetime: SignedDuration::from_mins(10),
};
pub(super) const LOGGED_IN: Stage = Stage {
    purpose: "session",
    lifetime: SignedDuration::from_hours(12),
};

#[derive(Clone)]
pub(in crate::web::console) struct Session {
    /// The cookie's value. Only its digest is stored, so a backup opens no session.
    token: String,
    /// As they are now, whatever they were at the login.
    pub person: Arc<Person>,
    /// TOTP is required and they have none. Until they do, no role of theirs counts.
    pub must_enrol: bool,
}

impl Stage {
    /// Gives the cookie's value.
    pub(super) async fn open(&self, database: &Database, person: &Person) -> Result<String> {
        let (token, now) = (new_token(), database.now());
        let prune =
            "DELETE FROM server_sessions WHERE app = $1 AND environment = $2 AND expires_at <= $3";
        retry_on_deadlock(|| database.scoped(prune).bind(now).execute()).await?;
        database
            .scoped("INSERT INTO server_sessions (app, environment, id, operator, credential, expires_at) VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(digest(self.purpose, &token))
            .bind(&person.id)
            .bind(person.credential())
            .bind(now + self.lifetime)
            .execute()
            .await?;
        Ok(token)
    }

    pub(super) async fn find(
        &self,
        service: &Service,
        token: &str,
    ) -> anyhow::Result<Option<Person>> {
        let sql = "SELECT operator, credential FROM server_sessions WHERE app = $1 AND environment = $2 AND id = $3 AND expires_at > $4";
        let query = service.database.scoped(sql).planned_once();
        let query = query
            .bind(digest(self.purpose, token))
            .bind(service.database.now());
        let Some(row) = query.optional().await? else {
            return Ok(None);
        };
        let candidates = match row.get::<Option<String>>("operator")? {
            Some(id) => Vec::from_iter(service.person(&id).await?),
            // Release 0.1.0 opened it.
            None => service.people_of_the_settings().await?,
        };
        let credential: String = row.get("credential")?;
        Ok(candidates
            .into_iter()
            .find(|it| it.credential() == credential))
    }

    pub(super) async fn close(&self, database: &Database, token: &str) -> Result<()> {
        let sql = "DELETE FROM server_sessions WHERE app = $1 AND environment = $2 AND id = $3";
        let delete = database.scoped(sql).bind(digest(self.purpose, token));
        delete.execute().await.map(drop)
    }
}

impl Session {
    pub(in crate::web::console) async fn find(
        service: &Service,
        token: &str,
    ) -> anyhow::Result<Option<Self>> {
        let Some(person) = LOGGED_IN.find(service, token).await? else {
            return Ok(None);
        };
        Ok(Some(Self {
            token: token.into(),
            must_enrol: !person.has_totp() && service.requires_totp().await?,
            person: person.into(),
        }))
    }

    pub(super) async fn close(&self, database: &Database) -> Result<()> {
        LOGGED_IN.close(database, &self.token).await
    }

    pub(in crate::web::console) fn id(&self) -> String {
        digest(LOGGED_IN.purpose, &self.token)
    }

    /// What timelines and the audit log call this person.
    #[expect(
        clippy::misnamed_getters,
        reason = "a person's own name can be imitated"
    )]
    pub(in crate::web::console) fn name(&self) -> &str {
        &self.person.label
    }

    pub(in crate::web::console) fn is_administrator(&self) -> bool {
        self.person.is_administrator && !self.must_enrol
    }

    pub(in crate::web::console) fn role_at(&self, merchant: &str) -> Option<Role> {
        self.person.role_at(merchant).filter(|_| !self.must_enrol)
    }

    pub(in crate::web::console) fn csrf_token(&self) -> String {
        csrf_token(&self.token)
    }

    /// A value that stands for this session and no other, and gives nothing of it away.
    pub(in crate::web::console) fn mark(&self, purpose: &str) -> String {
        digest(&format!("mark {purpose}"), &self.token)
    }
}
