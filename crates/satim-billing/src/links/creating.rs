//! Creating a link, at most once for each idempotency key.

use satim_inbox::Transaction;
use satim_payments::internal::{text, to_json};
use satim_payments::limits::MAX_IDEMPOTENCY_KEY_CHARS;
use satim_payments::{Error, LinkId};

use super::{Link, LinkTerms};
use crate::handle::{Billing, OURS, digest, new_token};

const INSERT: &str = "
    INSERT INTO billing_links (app, environment, id, token, code, terms, paused, places_held, places_sold,
                               payments, amount_collected, created_at, request, first_terms)
    VALUES ($1, $2, $3, $4, $5, $6, FALSE, 0, 0, 0, 0, $7, $8, $9)
    ON CONFLICT DO NOTHING RETURNING *";

/// A link, and whether this call made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CreatedLink {
    /// The link as it stands.
    pub link: Link,
    /// False if the idempotency key already had it.
    pub is_new: bool,
}

/// The hashes of an idempotency key, and of the terms that came with it.
struct Request {
    key: String,
    terms: String,
}

impl Billing {
    /// Creates a link. Each call makes another: see [`create_link_once`](Self::create_link_once).
    ///
    /// # Errors
    /// `invalid_field`, `merchant_suspended`.
    pub async fn create_link(&self, terms: LinkTerms) -> Result<Link, Error> {
        Ok(self.create_link_once(terms, None).await?.link)
    }

    /// Creates a link, unless `idempotency_key` has already made one.
    ///
    /// # Errors
    /// `invalid_field`, `merchant_suspended`, and `idempotency_key_reused` if the key first came
    /// with other terms.
    pub async fn create_link_once(
        &self,
        terms: LinkTerms,
        idempotency_key: Option<&str>,
    ) -> Result<CreatedLink, Error> {
        let terms = terms.checked(&self.payments)?;
        let json = to_json(&terms)?;
        let key =
            idempotency_key.map(|it| text::line("idempotency_key", it, MAX_IDEMPOTENCY_KEY_CHARS));
        let request = key.transpose()?.map(|key| Request {
            key: digest(&[key]),
            terms: digest(&[&json]),
        });
        let request = request.as_ref();
        let mut tx = self.database().begin().await?;
        let now = tx.now();
        // An insert fails if its short code is taken, or if a twin of this request came first.
        loop {
            if let Some(request) = request
                && let Some(link) = self.earlier_link(&mut tx, request).await?
            {
                return Ok(CreatedLink {
                    link,
                    is_new: false,
                });
            }
            if terms.expires_at.is_some_and(|end| end <= now) {
                return Err(Error::invalid("expires_at", "must be in the future"));
            }
            if self.payments.is_suspended() {
                return Err(Error::suspended());
            }
            let code = hex::encode_upper(rand::random::<[u8; 4]>());
            let insert = tx.scoped(INSERT).bind(LinkId::new(now).as_str());
            let insert = insert
                .bind(new_token())
                .bind(code)
                .bind(json.as_str())
                .bind(now);
            let insert = insert.bind(request.map(|it| it.key.as_str()));
            let insert = insert.bind(request.map(|it| it.terms.as_str()));
            if let Some(row) = insert.optional().await? {
                tx.commit().await?;
                let link = self.read_link(&row)?;
                return Ok(CreatedLink { link, is_new: true });
            }
        }
    }

    async fn earlier_link(
        &self,
        tx: &mut Transaction,
        request: &Request,
    ) -> Result<Option<Link>, Error> {
        let sql = format!("SELECT * FROM billing_links WHERE {OURS} AND request = $3");
        let Some(row) = tx.scoped(sql).bind(request.key.as_str()).optional().await? else {
            return Ok(None);
        };
        let link = self.read_link(&row)?;
        if row.get::<String>("first_terms")? != request.terms {
            let message = format!(
                "this idempotency key was used for other terms, by {}",
                link.id
            );
            return Err(Error::conflict("idempotency_key_reused", message));
        }
        Ok(Some(link))
    }
}
