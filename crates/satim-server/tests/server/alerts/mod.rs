//! Alerts by e-mail, the heartbeat and scheduled backups.

mod backups;
mod heartbeat;
mod merchants;
mod reviews;
mod settings;
mod troubles;

use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, eventually_some};

use crate::checkout::mail::MailServer;
use crate::harness::{Server, Shop, text};

const ACCOUNTS: &str = "accounts@example.dz";
const QUICK: &str = "alerts = { to = ['accounts@example.dz'], language = 'en', patience = '1s' }\n";

/// A shop that is soon told of any trouble. `more` is laid over its settings.
async fn watched(database: &TestDatabase, more: &str) -> (MailServer, Shop) {
    MailServer::start(database, "implicit", &format!("{QUICK}{more}")).await
}

/// A payment that is paid after its cancellation. Gives its id, and its review's.
async fn in_review(shop: &Shop, reference: &str) -> (String, String) {
    let customer = json!({ "name": "Amina Exemple", "email": "amina@example.dz" });
    let request = json!({ "reference": reference, "amount": "1500", "description": "Cours de piano", "customer": customer });
    let id = text(&shop.create_with(request).await, "id").to_owned();
    let order = shop.attempt(&id).await;
    shop.keep_old_pages_open();
    let cancel = format!("/v1/payments/{id}/cancel");
    shop.server.post(&cancel, json!({})).await.json(200);
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    let review = shop.until_review(&id, "late_payment").await;
    (id, review)
}

/// So that a kill does not fall between an e-mail and the record that it has left.
async fn until_recorded(server: &Server) {
    eventually("the end of the alerts' job", || async {
        server.jobs("kind=alert_mail").await[0]["state"] == "done"
    })
    .await;
}

fn header<'a>(mail: &'a Value, name: &str) -> &'a str {
    text(&mail["headers"], name)
}

impl MailServer {
    fn mails_to(&self, address: &str) -> Vec<Value> {
        let mut mails = self.mails();
        mails.retain(|mail| mail["recipients"] == json!([address]));
        mails
    }

    /// Waits until the address has had these alerts, and fails if it gets any other. Gives the last.
    async fn until_told(&self, address: &str, expected: &[&str]) -> Value {
        eventually_some(&format!("{expected:?} at {address}"), || async {
            let mails = self.mails_to(address);
            let topics = Vec::from_iter(mails.iter().map(|it| header(it, "X-Satim-Alert")));
            assert!(expected.starts_with(&topics), "{topics:?} at {address}");
            let last = mails.last().filter(|_| topics == expected)?;
            let (subject, body) = (header(last, "Subject"), text(last, "plain"));
            println!("{subject}\n{body}");
            assert!(
                !format!("{subject}{body}").contains("console-"),
                "a text is missing"
            );
            Some(last.clone())
        })
        .await
    }
}
