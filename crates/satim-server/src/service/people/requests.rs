//! Recent requests for a link. They bound the mail that an owner or a stranger can cause, and they
//! keep a form that is sent twice from making two links.

use jiff::{SignedDuration, Timestamp};
use satim::Language;
use satim_inbox::Query;

use super::mail::{JOB_KIND, Payload};
use super::refusal;
use crate::service::Change;

/// Longer than a session, than a limit's period, and than a mail is tried.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(super) const COUNT: &str = "
    SELECT COUNT(*) AS of_all,
           COUNT(*) FILTER (WHERE source = $5) AS of_source,
           COUNT(*) FILTER (WHERE email = $6) AS of_email,
           COUNT(*) FILTER (WHERE source = $5 AND email = $6) AS of_both
    FROM server_link_requests WHERE app = $1 AND environment = $2 AND asked_at > $3 AND kind = $4";

#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    Invitation,
    Forgotten,
    PrintedReset,
}

pub(super) struct Request<'a> {
    pub id: &'a str,
    pub kind: Kind,
    pub source: &'a str,
    pub email: &'a str,
    /// None if no mail is to be sent.
    pub language: Option<Language>,
}

/// Earlier requests of the same kind.
pub(super) struct Counts {
    pub of_all: u64,
    pub of_source: u64,
    pub of_email: u64,
    pub of_both: u64,
}

impl Request<'_> {
    /// `query` is [`COUNT`].
    pub(super) async fn count(&self, query: Query<'_>, since: Timestamp) -> anyhow::Result<Counts> {
        let query = query.bind(since).bind(self.kind.to_string());
        let row = query.bind(self.source).bind(self.email).one().await?;
        Ok(Counts {
            of_all: row.get("of_all")?,
            of_source: row.get("of_source")?,
            of_email: row.get("of_email")?,
            of_both: row.get("of_both")?,
        })
    }
}

impl Change<'_> {
    /// The change must be to the whole service, whose job the mail is.
    pub(super) async fn add_request(&mut self, request: &Request<'_>) -> anyhow::Result<()> {
        let now = self.tx.now();
        let prune = "DELETE FROM server_link_requests WHERE app = $1 AND environment = $2 AND asked_at <= $3";
        self.on_service(prune)
            .bind(now - KEPT_FOR)
            .execute()
            .await?;
        let sql = "INSERT INTO server_link_requests (app, environment, id, kind, source, email, language, asked_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING";
        let insert = self
            .on_service(sql)
            .bind(request.id)
            .bind(request.kind.to_string());
        let insert = insert.bind(request.source).bind(request.email);
        let insert = insert
            .bind(request.language.map(|it| it.as_str()))
            .bind(now);
        if insert.execute().await? == 0 {
            return Err(refusal("repeated", "this form has made its link already"));
        }
        if request.language.is_some() {
            let payload = Payload {
                request: request.id.into(),
            };
            self.tx.enqueue(JOB_KIND, &payload).await?;
        }
        Ok(())
    }
}
