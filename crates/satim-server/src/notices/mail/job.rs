use std::sync::Arc;
use std::time::Duration;

use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use lettre::{Address, Message};
use satim_inbox::{Handler, HandlerError, Job, Kind, Outcome, Retries};
use satim_payments::Payments;

use super::letters::{Fate, Letter};
use super::transport::{Setback, Transport};
use super::{JOB_KIND, parse_address};
use crate::notices::receipt::{Receipt, Receipts};
use crate::settings::Mail;
use crate::text::i18n::Texts;

/// Seconds between tries: soon at first, while the customer still watches, and a day in all.
pub(crate) const WAITS: [u64; 10] = [5, 15, 60, 300, 900, 1_800, 3_600, 10_800, 21_600, 43_200];
const CONNECTIONS: usize = 4;
const TIMEOUT: Duration = Duration::from_secs(120);

/// Runs the jobs that send receipts.
pub(crate) struct Mailer {
    from: Mailbox,
    transport: Arc<Transport>,
    payments: Payments,
    receipts: Receipts,
    texts: Texts,
}

impl Mailer {
    pub(crate) fn new(
        settings: &Mail,
        transport: Arc<Transport>,
        payments: Payments,
        receipts: Receipts,
        texts: Texts,
    ) -> Self {
        Self {
            from: settings.from.clone(),
            transport,
            payments,
            receipts,
            texts,
        }
    }

    pub(crate) fn kind() -> satim_inbox::Result<Kind> {
        kind_named(JOB_KIND)
    }

    async fn compose(
        &self,
        letter: &Letter,
        to: &Address,
        receipt: &Receipt,
    ) -> anyhow::Result<Message> {
        let t = self.texts.of(receipt.language);
        let variables = [
            ("amount", &*receipt.total.value),
            ("order", &*receipt.order_number),
        ];
        let pdf = self.receipts.pdf(receipt).await?;
        let attachment =
            Attachment::new(pdf.file_name).body(pdf.bytes, ContentType::parse("application/pdf")?);
        let words = match letter.to {
            Some(_) => t.with("mail-body", &variables),
            None => t.with("mail-body-automatic", &variables),
        };
        let body = MultiPart::mixed()
            .singlepart(SinglePart::plain(words + &receipt.order.as_text(t)))
            .singlepart(attachment);
        Ok(Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, to.clone()))
            .subject(t.get("mail-subject").replace(char::is_control, " "))
            .message_id(Some(format!(
                "<{}@{}>",
                letter.id,
                self.from.email.domain()
            )))
            .multipart(body)?)
    }
}

impl Handler for Mailer {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let letter: Letter = job.payload()?;
        let payment = self.payments.get(&letter.payment.parse()?).await?;
        let customer = self.payments.customer_of(&payment).await?;
        // Reversed since the request: a receipt would now be false.
        let Some(receipt) = self.receipts.issue(&payment, customer.as_ref()) else {
            return Ok(Outcome::finish());
        };
        let address = letter
            .to
            .clone()
            .or(customer.and_then(|it| it.details.email));
        // Its customer has just been erased.
        let Some(to) = address.as_deref().and_then(parse_address) else {
            return Ok(Outcome::finish());
        };
        let message = self.compose(&letter, &to, &receipt).await?;
        let (fate, outcome) = match self.transport.send(&letter.id, &to, message).await {
            Ok(()) => (Fate::Sent, Outcome::finish()),
            Err(setback) if ends_without_an_alert(&setback, job.tries()) => {
                tracing::warn!(payment = %payment.id, reason = setback.reason, "a receipt was not e-mailed");
                (Fate::Refused, Outcome::finish())
            }
            Err(setback) => (Fate::Delayed, Outcome::retry(setback.reason)),
        };
        let mut tx = job.database().begin().await?;
        letter.record(&mut tx, fate).await?;
        Ok(job.complete(tx, outcome).await?)
    }
}

pub(super) fn kind_named(name: &str) -> satim_inbox::Result<Kind> {
    Ok(Kind::new(name)?
        .concurrency(CONNECTIONS)
        .timeout(TIMEOUT)
        .retries(Retries::schedule(WAITS.map(Duration::from_secs))))
}

/// No operator can mend a customer's address, so it must never make a dead letter. Some servers
/// answer a mistyped domain with "try later" for ever.
pub(super) fn ends_without_an_alert(setback: &Setback, tries: u32) -> bool {
    let is_last_try = tries as usize > WAITS.len();
    setback.is_the_recipients && (setback.is_permanent || is_last_try)
}
