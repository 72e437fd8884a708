use reqwest::Client;
use reqwest::header::CONTENT_TYPE;

use super::Webhook;
use crate::{Database, Handler, HandlerError, Job, Outcome, Result, endpoint};

/// How much of an answer is read, for the excerpt in the job's log.
const MAX_ANSWER_BYTES: usize = 4096;

/// Sends events to one webhook. Only the signature and its time differ between tries.
pub(crate) struct Delivery {
    webhook: Webhook,
    client: Client,
}

impl Delivery {
    pub(super) fn new(webhook: &Webhook, database: &Database) -> Result<Self> {
        Ok(Self {
            client: webhook.endpoint.client(database)?,
            webhook: webhook.clone(),
        })
    }
}

impl Handler for Delivery {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let (event, database) = (job.event()?, job.database());
        let request = self
            .client
            .post(self.webhook.endpoint.url().clone())
            .headers(self.webhook.headers.clone())
            .header(CONTENT_TYPE, "application/json")
            .headers(
                self.webhook
                    .signer
                    .headers(event.id(), event.body(), database.now())?,
            )
            .body(event.body().to_owned());
        let mut response = match request.send().await {
            Ok(response) => response,
            Err(error) => return Ok(endpoint::unanswered(error)),
        };

        // The status decides, even if the body then breaks off. Reading it frees the connection.
        let mut answer = Vec::new();
        let _ = endpoint::read_past(&mut response, MAX_ANSWER_BYTES, &mut answer).await;
        if !self.webhook.keeps_excerpts {
            answer.clear();
        }
        let status = response.status();
        Ok(if status.is_success() {
            Outcome::finish().with_response(status.as_u16(), "")
        } else {
            endpoint::refused(&response, database.now())
                .with_response(status.as_u16(), &String::from_utf8_lossy(&answer))
        })
    }
}
