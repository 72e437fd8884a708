//! Sessions live in the database, so every instance knows them and a logout ends them everywhere.

use jiff::SignedDuration;
use satim_inbox::{Database, Result, retry_on_deadlock};

use super::{csrf_token, digest, new_token};
use crate::service::Service;
use crate::settings::{Operator, Role};

const SESSION_LIFETIME: SignedDuration = SignedDuration::from_hours(12);

#[derive(Clone)]
pub(in crate::web::console) struct Session {
    /// The cookie's value. Only its digest is stored, so a backup opens no session.
    token: String,
    /// As the settings are now, whatever they were at the login.
    operator: Operator,
    /// The merchant of the settings file, whose operators these are.
    home: String,
}

impl Session {
    /// Gives the cookie's value.
    pub(super) async fn open(database: &Database, operator: &Operator) -> Result<String> {
        let (token, now) = (new_token(), database.now());
        let prune =
            "DELETE FROM server_sessions WHERE app = $1 AND environment = $2 AND expires_at <= $3";
        retry_on_deadlock(|| database.scoped(prune).bind(now).execute()).await?;
        database
            .scoped("INSERT INTO server_sessions (app, environment, id, credential, expires_at) VALUES ($1, $2, $3, $4, $5)")
            .bind(id_of(&token))
            .bind(credential_of(operator))
            .bind(now + SESSION_LIFETIME)
            .execute()
            .await?;
        Ok(token)
    }

    pub(in crate::web::console) async fn find(
        service: &Service,
        token: &str,
    ) -> Result<Option<Self>> {
        let sql = "SELECT credential FROM server_sessions WHERE app = $1 AND environment = $2 AND id = $3 AND expires_at > $4";
        let database = &service.database;
        let Some(row) = database
            .scoped(sql)
            .planned_once()
            .bind(id_of(token))
            .bind(database.now())
            .optional()
            .await?
        else {
            return Ok(None);
        };
        let credential: String = row.get("credential")?;
        let operator = service
            .settings
            .operators
            .iter()
            .find(|operator| credential_of(operator) == credential);
        Ok(operator.map(|operator| Self {
            token: token.into(),
            operator: operator.clone(),
            home: service.name().into(),
        }))
    }

    pub(super) async fn close(&self, database: &Database) -> Result<()> {
        let sql = "DELETE FROM server_sessions WHERE app = $1 AND environment = $2 AND id = $3";
        database
            .scoped(sql)
            .bind(id_of(&self.token))
            .execute()
            .await
            .map(drop)
    }

    pub(in crate::web::console) fn name(&self) -> &str {
        self.operator.name.as_str()
    }

    pub(in crate::web::console) fn is_administrator(&self) -> bool {
        self.operator.role == Role::Administrator
    }

    pub(in crate::web::console) fn role_at(&self, merchant: &str) -> Option<Role> {
        Some(self.operator.role).filter(|_| self.is_administrator() || merchant == self.home)
    }

    pub(in crate::web::console) fn csrf_token(&self) -> String {
        csrf_token(&self.token)
    }
}

fn id_of(token: &str) -> String {
    digest("session", token)
}

/// It changes with the password, and so ends the sessions that the old one opened.
fn credential_of(operator: &Operator) -> String {
    digest(
        "credential",
        &format!(
            "{}\n{}",
            operator.name.as_str(),
            operator.password_hash.expose()
        ),
    )
}
