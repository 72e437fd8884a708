//! Links that work once: invitations, and those that reset a password. Only digests are stored (M3).

use jiff::Timestamp;
use satim_inbox::{Executor, Row, Transaction};

use super::{WHOLE_SERVICE, digest, refusal};
use crate::service::{Change, Commons};
use crate::settings::Role;

/// A token is its link's id, and then as many characters that are secret.
const ID_CHARS: usize = 32;

pub(super) struct Link {
    pub id: String,
    pub email: String,
    pub purpose: Purpose,
    /// The id of the person who made it.
    pub made_by: Option<String>,
    pub expires_at: Timestamp,
}

pub(super) enum Purpose {
    Join { merchant: String, role: Role },
    Reset { operator: String },
}

/// A link as it is shown, once.
pub(crate) struct Printed {
    pub url: String,
    pub expires_at: Timestamp,
}

pub(super) fn new_id() -> String {
    hex::encode(rand::random::<[u8; ID_CHARS / 2]>())
}

impl Link {
    pub(super) fn of(row: &Row) -> anyhow::Result<Self> {
        let purpose = match row.get("operator")? {
            Some(operator) => Purpose::Reset { operator },
            None => Purpose::Join {
                merchant: row.get("merchant")?,
                role: row.get::<String>("role")?.parse()?,
            },
        };
        Ok(Self {
            id: row.get("id")?,
            email: row.get("email")?,
            purpose,
            made_by: row.get("made_by")?,
            expires_at: row.get("expires_at")?,
        })
    }

    /// A new address for it, and the digest to store.
    fn mint(&self, commons: &Commons) -> (String, String) {
        let token = format!("{}{}", self.id, new_id());
        let page = match self.purpose {
            Purpose::Join { .. } => "join",
            Purpose::Reset { .. } => "reset",
        };
        let url = format!("{}/console/{page}/{token}", commons.settings.public_url());
        (url, digest("link", &token))
    }
}

impl Commons {
    /// The link that this token opens, if it still works.
    pub(super) async fn open_link(
        &self,
        on: &mut Executor<'_>,
        token: &str,
    ) -> anyhow::Result<Option<Link>> {
        if token.len() != 2 * ID_CHARS || !token.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Ok(None);
        }
        let sql = "SELECT * FROM server_operator_links
                   WHERE app = $1 AND environment = $2 AND id = $3 AND (printed = $4 OR mailed = $4)";
        let query = self.on_people(on, sql.into()).bind(&token[..ID_CHARS]);
        match query.bind(digest("link", token)).optional().await? {
            Some(row) => self.if_it_works(on, Link::of(&row)?).await,
            None => Ok(None),
        }
    }

    /// A link ends with its maker's right to make it, or a removed owner could come back by one.
    pub(super) async fn if_it_works(
        &self,
        on: &mut Executor<'_>,
        link: Link,
    ) -> anyhow::Result<Option<Link>> {
        let merchant = match &link.purpose {
            Purpose::Join { merchant, .. } => merchant,
            Purpose::Reset { .. } => WHOLE_SERVICE,
        };
        let is_backed = match &link.made_by {
            Some(id) => {
                let maker = self.person_on(on, id).await?;
                maker.and_then(|it| it.role_at(merchant)) >= Some(Role::Owner)
            }
            None => true,
        };
        Ok((is_backed && self.database.now() < link.expires_at).then_some(link))
    }

    /// `tx` is of the service's own app.
    pub(super) async fn add_link(
        &self,
        tx: &mut Transaction,
        link: &Link,
    ) -> satim_inbox::Result<Printed> {
        let now = tx.now();
        let prune = "DELETE FROM server_operator_links WHERE app = $1 AND environment = $2 AND expires_at <= $3";
        tx.scoped(prune).bind(now).execute().await?;
        let (merchant, role, operator) = match &link.purpose {
            Purpose::Join { merchant, role } => (Some(merchant), Some(role.to_string()), None),
            Purpose::Reset { operator } => (None, None, Some(operator)),
        };
        let (url, digest) = link.mint(self);
        let sql = "INSERT INTO server_operator_links
                       (app, environment, id, email, merchant, role, operator, made_by, printed, expires_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let insert = tx.scoped(sql).bind(&link.id).bind(&link.email);
        let insert = insert.bind(merchant).bind(role).bind(operator);
        let insert = insert.bind(link.made_by.as_deref()).bind(digest);
        insert.bind(link.expires_at).execute().await?;
        Ok(Printed {
            url,
            expires_at: link.expires_at,
        })
    }

    /// Makes the address that an e-mail will carry, in place of that of an earlier try.
    pub(super) async fn mint_for_mail(&self, link: &Link) -> satim_inbox::Result<String> {
        let (url, digest) = link.mint(self);
        let sql = "UPDATE server_operator_links SET mailed = $4 WHERE app = $1 AND environment = $2 AND id = $3";
        self.database
            .scoped(sql)
            .bind(&link.id)
            .bind(digest)
            .execute()
            .await?;
        Ok(url)
    }
}

impl Change<'_> {
    /// Uses the link up, if this change is committed.
    pub(super) async fn take_link(&mut self, token: &str) -> anyhow::Result<Link> {
        let link = self
            .service
            .open_link(&mut (&mut self.tx).into(), token)
            .await?;
        let link = link.ok_or_else(dead_link)?;
        let sql =
            "DELETE FROM server_operator_links WHERE app = $1 AND environment = $2 AND id = $3";
        self.on_service(sql).bind(&link.id).execute().await?;
        Ok(link)
    }

    pub(super) async fn delete_reset_links(&mut self, operator: &str) -> satim_inbox::Result<()> {
        let sql = "DELETE FROM server_operator_links
                   WHERE app = $1 AND environment = $2 AND merchant IS NULL AND operator = $3";
        self.on_service(sql)
            .bind(operator)
            .execute()
            .await
            .map(drop)
    }
}

pub(super) fn dead_link() -> anyhow::Error {
    refusal("dead-link", "this link no longer works")
}
