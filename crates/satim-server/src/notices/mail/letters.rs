//! The e-mails that were asked for, and what became of each.

use lettre::Address;
use satim_inbox::{Database, Transaction};
use satim_payments::{Payment, PaymentId};
use serde::{Deserialize, Serialize};

use super::JOB_KIND;

/// Keeps a receipt's page from being used to flood someone with mail.
pub(crate) const MAX_MAILS_PER_PAYMENT: u32 = 5;
/// So many refused addresses do not count. Without a bound, the page could be used to try addresses.
const MAX_FREE_REFUSALS: u32 = 10;

/// Those that somebody asked for. The one that is sent by itself has its payment's id.
const FATES: &str = "
    SELECT id, job_id, fate FROM server_letters
    WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id <> payment_id";
const HAS_AN_ADDRESS: &str = "
    SELECT id FROM pay_customers WHERE app = $1 AND environment = $2 AND id = $3 AND email IS NOT NULL";
const COUNT: &str = "
    INSERT INTO server_receipt_mails AS mails (app, environment, payment_id, requested)
    VALUES ($1, $2, $3, 1)
    ON CONFLICT (app, environment, payment_id)
    DO UPDATE SET requested = mails.requested + 1 WHERE mails.requested < $4";
const ADD: &str = "
    INSERT INTO server_letters (app, environment, payment_id, id, job_id, fate)
    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
const RECORD: &str = "
    UPDATE server_letters SET fate = $5
    WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id = $4";
const GIVE_JOB: &str = "
    UPDATE server_letters SET job_id = $5
    WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id = $4";

/// The job's payload.
#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub payment: String,
    /// None for the payment's customer, whose address is read when it is sent (B4).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The left part of the `Message-ID`, chosen here so that every try has the same.
    pub id: String,
}

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Fate {
    Waiting,
    /// A try has failed.
    Delayed,
    /// The mail server took it.
    Sent,
    /// The mail server refused the address.
    Refused,
}

pub(crate) enum Request {
    Queued { id: String },
    OverLimit,
}

struct Entry {
    id: String,
    job: String,
    fate: Fate,
}

pub(crate) async fn request(
    database: &Database,
    payment: &PaymentId,
    to: &Address,
) -> satim_inbox::Result<Request> {
    let refused = count(database, payment, Fate::Refused).await?;
    let allowed = MAX_MAILS_PER_PAYMENT + refused.min(MAX_FREE_REFUSALS);

    let mut tx = database.begin().await?;
    let counting = tx.scoped(COUNT).bind(payment.as_str()).bind(allowed);
    if counting.execute().await? == 0 {
        return Ok(Request::OverLimit);
    }
    let letter = Letter {
        payment: payment.to_string(),
        to: Some(to.to_string()),
        id: hex::encode(rand::random::<[u8; 16]>()),
    };
    letter.queue(&mut tx).await?;
    tx.commit().await?;
    Ok(Request::Queued { id: letter.id })
}

/// Does nothing unless the payment has a customer with an e-mail address.
pub(crate) async fn queue_for_its_customer(
    tx: &mut Transaction,
    payment: &Payment,
) -> satim_inbox::Result<()> {
    let customer = payment.customer_id.as_ref().map(|it| it.as_str());
    if tx
        .scoped(HAS_AN_ADDRESS)
        .bind(customer)
        .optional()
        .await?
        .is_none()
    {
        return Ok(());
    }
    let letter = Letter {
        payment: payment.id.to_string(),
        to: None,
        id: payment.id.to_string(),
    };
    letter.queue(tx).await
}

/// The addresses that were typed on a payment's page, for as long as their jobs are kept.
pub(crate) async fn addresses(
    database: &Database,
    payment: &PaymentId,
) -> satim_inbox::Result<Vec<String>> {
    let mut addresses = Vec::new();
    for entry in entries(database, payment).await? {
        addresses.extend(entry.address(database).await?);
    }
    Ok(addresses)
}

pub(crate) async fn count(
    database: &Database,
    payment: &PaymentId,
    fate: Fate,
) -> satim_inbox::Result<u32> {
    let entries = entries(database, payment).await?;
    Ok(entries.iter().filter(|it| it.fate == fate).count() as u32)
}

/// The address and the fate of an e-mail, for as long as its job is kept.
pub(crate) async fn find(
    database: &Database,
    payment: &PaymentId,
    id: &str,
) -> satim_inbox::Result<Option<(String, Fate)>> {
    let entries = entries(database, payment).await?;
    let Some(entry) = entries.iter().find(|it| it.id == id) else {
        return Ok(None);
    };
    Ok(entry.address(database).await?.map(|to| (to, entry.fate)))
}

/// Ties a letter to its job again, when an import has given that job a new id.
pub(crate) async fn give_job(
    tx: &mut Transaction,
    kind: &str,
    payload: &str,
    job: i64,
) -> satim_inbox::Result<()> {
    if kind == JOB_KIND
        && let Ok(Letter { payment, id, .. }) = serde_json::from_str(payload)
    {
        let tying = tx.scoped(GIVE_JOB).bind(payment).bind(id);
        tying.bind(format!("job_{job}")).execute().await?;
    }
    Ok(())
}

impl Entry {
    async fn address(&self, database: &Database) -> satim_inbox::Result<Option<String>> {
        // An imported letter whose job had been pruned names none.
        let Ok(job) = self.job.parse() else {
            return Ok(None);
        };
        let letter = database.job_payload::<Letter>(job, JOB_KIND).await?;
        // After a restore, another job may have the same number.
        Ok(letter.filter(|it| it.id == self.id).and_then(|it| it.to))
    }
}

impl Letter {
    async fn queue(&self, tx: &mut Transaction) -> satim_inbox::Result<()> {
        let job = tx.enqueue(JOB_KIND, self).await?;
        let add = tx.scoped(ADD).bind(&*self.payment).bind(&*self.id);
        let add = add.bind(job.to_string()).bind(<&str>::from(Fate::Waiting));
        add.execute().await.map(drop)
    }

    pub(super) async fn record(&self, tx: &mut Transaction, fate: Fate) -> satim_inbox::Result<()> {
        let recording = tx.scoped(RECORD).bind(&*self.payment).bind(&*self.id);
        recording.bind(<&str>::from(fate)).execute().await?;
        Ok(())
    }
}

async fn entries(database: &Database, payment: &PaymentId) -> satim_inbox::Result<Vec<Entry>> {
    let rows = database.scoped(FATES).bind(payment.as_str()).all().await?;
    let entries = rows.iter().map(|row| {
        Ok(Entry {
            id: row.get("id")?,
            job: row.get("job_id")?,
            fate: row.get::<String>("fate")?.parse().unwrap_or(Fate::Waiting),
        })
    });
    entries.collect()
}
