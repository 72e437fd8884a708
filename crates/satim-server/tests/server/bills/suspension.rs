//! A stored merchant's e-mails, while it is suspended.

use serde_json::json;
use testkit::{TestDatabase, eventually};

use crate::harness::{Agency, SCOPES};

#[tokio::test]
async fn m8_the_mails_of_a_suspended_merchant_wait_until_it_resumes() {
    let database = TestDatabase::sqlite();
    let mut agency = Agency::open_with(
        &database,
        "mail = { from = 'pay@example.dz', directory = 'mail' }",
    )
    .await;
    agency.add("club", "").await;
    (_, agency.server.key) = agency.folder.new_key("club", &SCOPES).await;
    let request = json!({ "reference": "0012", "amount": "1500", "customer": { "email": "parent@example.dz" } });
    agency.server.post("/v1/bills", request).await.json(201);
    agency.server.kill().await;
    let folder = &agency.folder;
    let send = ["bills", "send", "0012", "--merchant", "club", "--json"];
    assert_eq!(folder.run(&send).await.json()["queued"], 1);
    assert_eq!(folder.run(&["merchants", "suspend", "club"]).await.code, 0);
    assert_eq!(folder.run(&send).await.code, 1);

    let mut server = folder.serve().await;
    server.key.clone_from(&agency.server.key);
    eventually("the sender to give up its turn", || async {
        server.get("/v1/jobs?kind=bill_mail").await.json(200)["data"][0]["state"] == "done"
    })
    .await;
    let progress = async || server.get("/v1/bills/sending").await.json(200);
    assert_eq!(progress().await["waiting"], 1);
    assert_eq!(folder.run(&["merchants", "resume", "club"]).await.code, 0);
    eventually("the e-mail", || async { progress().await["sent"] == 1 }).await;
    let file = folder
        .path()
        .join("mail")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(
        std::fs::read_to_string(file.path())
            .unwrap()
            .contains("Shop of club")
    );
}
