use satim_inbox::{Environment, Intake, Outbox, Scope, Worker};
use testkit::TestDatabase;

use crate::fixtures::*;

testkit::on_both_engines!(
    async fn j2_a_worker_takes_no_outbox_or_intake_of_another_scope(place: &TestDatabase) {
        let ours = open(place).await;
        for (app, environment) in [
            ("other", Environment::Test),
            (shop().app(), Environment::Live),
        ] {
            let theirs = open_as(place.url(), Scope::new(app, environment).unwrap()).await;
            let outbox = Outbox::new(theirs);
            let refusals = [
                Worker::new(ours.clone()).deliver(&outbox),
                Worker::new(ours.clone()).reread(&Intake::new(outbox.clone())),
            ];
            for refusal in refusals {
                let message = refusal.unwrap_err().to_string();
                assert!(
                    message.contains(&format!("{app} ({environment})")),
                    "{message}"
                );
            }
        }
    }
);
