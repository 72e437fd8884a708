//! Finding and changing links.

use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::internal::to_json;
use satim_payments::{Error, LinkId};

use super::{Link, LinkTerms, rows};
use crate::handle::{Billing, List, OURS, is_token, page_before};

impl Billing {
    /// The link with this id.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn link(&self, id: &LinkId) -> Result<Link, Error> {
        self.link_by("id", id.as_str()).await
    }

    /// The link whose address ends in `token`.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn link_by_token(&self, token: &str) -> Result<Link, Error> {
        match is_token(token) {
            true => self.link_by("token", token).await,
            false => Err(Error::not_found("link")),
        }
    }

    async fn link_by(&self, column: &str, value: &str) -> Result<Link, Error> {
        let sql = format!("SELECT * FROM billing_links WHERE {OURS} AND {column} = $3");
        let row = self
            .database()
            .scoped(sql)
            .planned_once()
            .bind(value)
            .optional()
            .await?;
        self.read_link(&row.ok_or_else(|| Error::not_found("link"))?)
    }

    /// A page of at most `limit` links, from the start or from a page's cursor.
    ///
    /// # Errors
    /// `invalid_field` for a limit outside 1 to 100, or a cursor that is not ours.
    pub async fn links(&self, cursor: Option<&str>, limit: usize) -> Result<List<Link>, Error> {
        let before = page_before::<LinkId>(cursor, limit)?;
        let sql = format!(
            "SELECT * FROM billing_links WHERE {OURS} AND id < $3 ORDER BY id DESC LIMIT {}",
            limit + 1
        );
        let rows = self.database().scoped(sql).bind(before).all().await?;
        let links = rows.iter().map(|row| self.read_link(row));
        Ok(List::of(links.collect::<Result<_, _>>()?, limit, |it| {
            it.id.to_string()
        }))
    }

    /// Changes what a link offers, from the terms that it has at that moment. The payments that it
    /// has made stay as they are.
    ///
    /// # Errors
    /// `not_found`; `invalid_field`, also for a limit below the places that are sold or held.
    pub async fn change_link(
        &self,
        id: &LinkId,
        change: impl Fn(&mut LinkTerms) + Sync,
    ) -> Result<Link, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            let link = self.lock_link(&mut tx, id).await?;
            let mut terms = link.terms.clone();
            change(&mut terms);
            let terms = terms.checked(&self.payments)?;
            let taken = link.places_sold + link.places_held;
            if terms.max_payments.is_some_and(|it| u64::from(it) < taken) {
                let cause = format!("must be at least {taken}, the places that are sold or held");
                return Err(Error::invalid("max_payments", cause));
            }
            if terms.expires_at != link.terms.expires_at
                && terms.expires_at.is_some_and(|end| end <= tx.now())
            {
                return Err(Error::invalid("expires_at", "must be in the future"));
            }
            let sql =
                format!("UPDATE billing_links SET terms = $4 WHERE {OURS} AND id = $3 RETURNING *");
            let row = tx
                .scoped(sql)
                .bind(id.as_str())
                .bind(to_json(&terms)?)
                .one()
                .await?;
            tx.commit().await?;
            self.read_link(&row)
        })
        .await
    }

    /// Stops a link from making payments, or lets it again. Those that are open can still be paid.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn pause_link(&self, id: &LinkId, paused: bool) -> Result<Link, Error> {
        let sql =
            format!("UPDATE billing_links SET paused = $4 WHERE {OURS} AND id = $3 RETURNING *");
        let mut tx = self.database().begin().await?;
        let row = tx
            .scoped(sql)
            .bind(id.as_str())
            .bind(paused)
            .optional()
            .await?;
        tx.commit().await?;
        self.read_link(&row.ok_or_else(|| Error::not_found("link"))?)
    }

    pub(super) async fn lock_link(&self, tx: &mut Transaction, id: &LinkId) -> Result<Link, Error> {
        let link = rows::lock(tx, "id", id.as_str()).await?;
        link.ok_or_else(|| Error::not_found("link"))
    }
}
