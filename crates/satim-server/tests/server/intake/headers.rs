//! The extra headers of a webhook, whose values are secrets.

use standardwebhooks::Webhook;
use testkit::{Receiver, TestDatabase, eventually_some};

use crate::harness::inbox::{source, webhook_to};
use crate::harness::{Folder, Server, WEBHOOK_SECRET, text};

const BASIC: &str = "Basic c2hvcDp0aGUtc2hvcC1wYXNzd29yZA==";
const TOKEN: &str = "the-token-of-the-firewall";

#[tokio::test]
async fn a_webhook_s_headers_are_sent_and_kept_nowhere_even_if_the_shop_repeats_them() {
    let (database, shop) = (TestDatabase::sqlite(), Receiver::start().await);
    shop.answer_with(401, &[], &format!("refused: {BASIC}, {TOKEN}"));
    let headers = "headers = { Authorization = { file = 'basic' }, X-Token = { env = 'TOKEN' }, User-Agent = 'till' }";
    let folder = Folder::new(&database)
        .with("log.level = 'trace'")
        .with(&source("monedo"))
        .with(&(webhook_to(&shop) + "retry_schedule = []\n" + headers));
    folder.write("basic", format!("{BASIC}\r\n"));
    let command = |arguments: &[&str]| {
        let mut command = folder.command(arguments);
        command.env("TOKEN", TOKEN);
        command
    };
    let server = Server::start(command(&["serve"])).await;
    assert_eq!(server.offer("evt_1").await, 204);

    let delivery = shop.wait_for(1).await.remove(0);
    assert_eq!(
        ["authorization", "x-token", "user-agent"].map(|name| delivery.header(name)),
        [BASIC, TOKEN, "till"]
    );
    let verifier = Webhook::new(WEBHOOK_SECRET).unwrap();
    verifier
        .verify(delivery.body.as_bytes(), &delivery.headers)
        .unwrap();

    let job = eventually_some("a dead letter", || async {
        server.jobs("state=dead").await.pop()
    })
    .await;
    assert_eq!(job["attempts"][0]["status"], 401);
    let mut seen = vec![
        job.to_string().into_bytes(),
        server.process.output().into_bytes(),
    ];
    for arguments in [&["check"][..], &["jobs", "show", text(&job, "id")]] {
        let output = command(arguments).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        seen.extend([output.stdout, output.stderr]);
    }
    seen.extend(["", "-wal"].map(|end| std::fs::read(format!("{}{end}", database.url())).unwrap()));
    let seen = String::from_utf8_lossy(&seen.concat()).into_owned();
    assert!(!seen.contains(&BASIC["Basic ".len()..]) && !seen.contains(TOKEN));
}

#[tokio::test]
async fn a_header_that_cannot_be_sent_is_refused_without_its_value() {
    let (database, shop) = (TestDatabase::sqlite(), Receiver::start().await);
    for (headers, cause) in [
        ("{ Webhook-Signature = 'hunter2' }", "cannot be set"),
        ("{ webhook-id = 'hunter2' }", "cannot be set"),
        ("{ WEBHOOK-TIMESTAMP = 'hunter2' }", "cannot be set"),
        ("{ Content-Length = 'hunter2' }", "cannot be set"),
        ("{ X-Key = 'hunter2', x-key = 'hunter2' }", "given twice"),
        (r#"{ X-Key = "hunter2\r\nwebhook-id: 1" }"#, "one line"),
        ("{ 'Authorization: hunter2' = 'x' }", "no colon"),
        ("{ 'Authorization: hunter2' = '' }", "no colon"),
        ("'Authorization: hunter2'", "a table"),
        (
            "{ X-Key = { env = 'NOT_SET_ANYWHERE' } }",
            "NOT_SET_ANYWHERE",
        ),
    ] {
        let folder =
            Folder::new(&database).with(&format!("{}headers = {headers}", webhook_to(&shop)));
        let check = folder.run(&["check"]).await;
        assert!(check.code == 1 && check.stdout.contains(cause), "{check:?}");
        assert!(!format!("{check:?}").contains("hunter2"), "{check:?}");
    }
}
