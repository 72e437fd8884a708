//! Receipts by e-mail (R5), against a real SMTP server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, eventually_some, on_both_engines, repository_root};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;

use super::customer::{Customer, between};
use crate::harness::{Folder, Process, Reply, Shop, open_tables, text};

const ADDRESS: &str = "client@example.dz";

/// `smtp_server.py`, behind a port that hangs up while the server is "down".
pub(crate) struct MailServer {
    pub process: Process,
    pub is_up: Arc<AtomicBool>,
}

impl MailServer {
    /// With a shop that uses it. `settings` is laid over that shop's.
    pub(crate) async fn start(database: &TestDatabase, tls: &str, settings: &str) -> (Self, Shop) {
        let (server, folder) = Self::serving(Folder::new(database), tls).await;
        (server, Shop::open_in(folder, settings).await)
    }

    /// Gives the folder back, with its `[mail]`.
    pub(crate) async fn serving(folder: Folder, tls: &str) -> (Self, Folder) {
        let authority = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let stranger = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        folder.write("stranger.pem", stranger.cert.pem());
        // The system's own Python: a virtual environment on the PATH would not see its packages.
        let mut command = Command::new("/usr/bin/python3");
        command
            .arg(repository_root().join("crates/satim-server/tests/scripts/smtp_server.py"))
            .arg(tls);
        command.arg(folder.write("mail.pem", authority.cert.pem()));
        command.arg(folder.write("mail.key", authority.signing_key.serialize_pem()));
        let process = Process::start(command);
        let address = process
            .line_with("listening on ")
            .await
            .replace("listening on ", "");

        let front = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = front.local_addr().unwrap().port();
        let is_up = Arc::new(AtomicBool::new(true));
        tokio::spawn(forward(front, address, is_up.clone()));
        let folder = folder.with(&format!(
            "[mail]
             from = 'Dupont, fils & Cie. <recus@example.dz>'
             host = '127.0.0.1'
             port = {port}
             tls = '{tls}'
             username = 'shop'
             password = 'mail-password'
             ca_file = 'mail.pem'"
        ));
        (Self { process, is_up }, folder)
    }

    /// All that it has taken so far.
    pub(crate) fn mails(&self) -> Vec<Value> {
        let output = self.process.output();
        let mails = output.lines().filter(|line| line.starts_with('{'));
        mails
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Waits until it has taken this many, for as long as they keep coming.
    pub(crate) async fn until_mails(&self, count: usize) -> Vec<Value> {
        for taken in (0..count).step_by(20).chain([count]) {
            eventually("the mail server's next e-mails", || async {
                self.process.output().matches(r#"{"recipients""#).count() >= taken
            })
            .await;
        }
        self.mails()
    }

    async fn mail(&self) -> Value {
        serde_json::from_str(&self.process.line_with("recipients").await).unwrap()
    }
}

async fn forward(front: TcpListener, server: String, is_up: Arc<AtomicBool>) {
    while let Ok((mut client, _)) = front.accept().await {
        if is_up.load(Ordering::SeqCst) {
            let mut server = TcpStream::connect(&server).await.unwrap();
            tokio::spawn(
                async move { tokio::io::copy_bidirectional(&mut client, &mut server).await },
            );
        }
    }
}

/// Waits until a try of the mail job has failed for this reason, and gives the job.
async fn failed_job(shop: &Shop, reason: &str) -> Value {
    eventually_some(reason, || async {
        let jobs = shop
            .server
            .get("/v1/jobs?kind=receipt_mail")
            .await
            .json(200);
        Some(jobs["data"][0].clone()).filter(|job| job.to_string().contains(reason))
    })
    .await
}

/// Reloads the page that a request for a mail led to, until it says this. Gives what it says.
async fn until_told(customer: &Customer<'_>, asked: &Reply, words: &str) -> String {
    let page = asked
        .header("location")
        .strip_prefix(&customer.path)
        .unwrap();
    eventually_some(words, || async {
        let page = customer.get(page).await.text();
        Some(between(&page, r#" id="mail-"#, "</p>").to_owned()).filter(|it| it.contains(words))
    })
    .await
}

async fn assert_no_dead_letter(shop: &Shop) {
    let dead = shop.server.get("/v1/jobs?state=dead").await.json(200);
    assert_eq!(dead["data"], json!([]));
}

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_mail_outlasts_its_server_being_down_and_a_restart(database: &TestDatabase) {
        let name = r#"shop.name = "مكتبة\r\nBcc: other@example.dz""#;
        let (smtp, mut shop) =
            MailServer::start(database, "starttls", &format!("{name}\njobs.lease = '3s'")).await;
        smtp.is_up.store(false, Ordering::SeqCst);
        let customer = Customer::who_paid(&shop, json!({ "language": "ar" })).await;
        let pdf = customer.get("/receipt.pdf").await.body;
        let number = text(
            &shop.payment(&customer.id).await["attempts"][0],
            "order_number",
        )
        .to_owned();
        assert_eq!(customer.ask_for_mail(ADDRESS).await.status, 303);
        failed_job(&shop, "the mail server").await;
        shop.restart().await;
        smtp.is_up.store(true, Ordering::SeqCst);

        let mail = smtp.mail().await;
        assert_eq!(mail["recipients"], json!([ADDRESS]));
        assert_eq!(mail["greeting"], "example.dz");
        assert_eq!(
            mail["headers"]["From"],
            r#""Dupont, fils & Cie." <recus@example.dz>"#
        );
        assert!(
            text(&mail["headers"], "Subject").contains("مكتبة  Bcc: other@example.dz"),
            "{}",
            mail["headers"]
        );
        assert!(mail["headers"]["Bcc"].is_null());
        for expected in ["إيصال", "1500.00 DZD", &number] {
            assert!(text(&mail, "text").contains(expected), "{expected}");
        }
        assert!(
            mail["attachments"] == json!({ format!("receipt-{number}.pdf"): hex::encode(pdf) })
        );
    }

    async fn a_payment_sends_five_mails_at_most(database: &TestDatabase) {
        let shop = Shop::open_with(
            database,
            "mail = { from = 'recus@example.dz', directory = 'mail' }",
        )
        .await;
        let unpaid = Customer::of_new(&shop, json!({})).await;
        assert_eq!(
            unpaid.ask_for_mail(ADDRESS).await.header("location"),
            format!("{}/result", unpaid.path)
        );
        let customer = Customer::who_paid(&shop, json!({})).await;
        assert_eq!(
            customer
                .ask_for_mail("client@example.dz\r\nBcc: other@example.dz")
                .await
                .status,
            422
        );

        let replies = join_all((0..8).map(|_| customer.ask_for_mail(ADDRESS))).await;
        let count = |status| {
            replies
                .iter()
                .filter(|reply| reply.status == status)
                .count()
        };
        assert_eq!((count(303), count(429)), (5, 3));
        let jobs = shop
            .server
            .get("/v1/jobs?kind=receipt_mail")
            .await
            .json(200);
        assert_eq!(jobs["data"].as_array().unwrap().len(), 5);
        eventually("five mails", || async {
            let files = shop
                .folder
                .path()
                .join("mail")
                .read_dir()
                .into_iter()
                .flatten()
                .flatten();
            files
                .filter(|file| file.path().extension().unwrap() == "eml")
                .count()
                == 5
        })
        .await;
        eventually("the reason for the limit", || async {
            let refusal = customer.ask_for_mail(ADDRESS).await.text();
            refusal.contains("already been e-mailed 5 times")
        })
        .await;
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn the_page_names_the_address_and_never_calls_a_waiting_mail_sent(
        database: &TestDatabase,
    ) {
        let (smtp, shop) = MailServer::start(database, "starttls", "").await;
        smtp.is_up.store(false, Ordering::SeqCst);
        let customer = Customer::who_paid(&shop, json!({})).await;
        for _ in 0..5 {
            let asked = customer.ask_for_mail(ADDRESS).await;
            until_told(
                &customer,
                &asked,
                &format!("could not be sent to {ADDRESS} yet"),
            )
            .await;
        }
        let sixth = customer.ask_for_mail(ADDRESS).await;
        assert_eq!(sixth.status, 429);
        assert!(sixth.text().contains("still waiting") && !sixth.text().contains("e-mailed"));
        for without_the_id in [
            "/result",
            "/result?mailed=true",
            "/result?mailed=true&letter=%00",
        ] {
            let page = customer.get(without_the_id).await;
            assert!(page.status == 200 && !page.text().contains(ADDRESS));
        }
    }
);

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn an_unknown_address_is_told_to_the_customer_and_is_no_dead_letter() {
    let database = TestDatabase::sqlite();
    let (smtp, shop) = MailServer::start(&database, "implicit", "log.level = 'debug'").await;
    let customer = Customer::who_paid(&shop, json!({})).await;
    for _ in 0..5 {
        let asked = customer.ask_for_mail("nobody@example.dz").await;
        until_told(&customer, &asked, "sent to nobody@example.dz. Please check").await;
    }
    assert_no_dead_letter(&shop).await;
    let asked = customer.ask_for_mail(ADDRESS).await;
    until_told(&customer, &asked, &format!("on its way to {ADDRESS}")).await;
    assert_eq!(smtp.mail().await["recipients"], json!([ADDRESS]));
    let log = shop.server.process.output();
    assert!(
        !log.contains("@example.dz") && !log.contains("mail-password"),
        "{log}"
    );
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_mistyped_domain_that_is_put_off_for_ever_is_no_dead_letter() {
    let database = TestDatabase::sqlite();
    let (_smtp, shop) = MailServer::start(&database, "starttls", "").await;
    let customer = Customer::who_paid(&shop, json!({})).await;
    let asked = customer.ask_for_mail("client@example.con").await;
    failed_job(&shop, "code 450").await;
    let a_day_passes = "UPDATE inbox_jobs SET tries = 10, run_at = 0 WHERE kind = 'receipt_mail' AND state = 'pending'";
    let tables = open_tables(database.url()).await;
    eventually("the last try", || async {
        let mut tx = tables.begin().await.unwrap();
        let changed = tx.query(a_day_passes).execute().await.unwrap();
        tx.commit().await.unwrap();
        changed == 1
    })
    .await;
    until_told(&customer, &asked, "Please check the address").await;
    assert_no_dead_letter(&shop).await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_mail_waits_while_the_server_is_untrusted_or_refuses_our_login_or_address() {
    for (setting, reason) in [
        ("mail.ca_file = 'stranger.pem'", "certificate"),
        ("mail.password = 'old'", "code 535"),
        (
            "mail.from = 'stranger@example.dz'",
            "mail.from, with code 550",
        ),
        ("mail.from = 'guest@example.dz'", "code 553"),
    ] {
        let database = TestDatabase::sqlite();
        let (smtp, shop) = MailServer::start(&database, "starttls", setting).await;
        Customer::who_paid(&shop, json!({}))
            .await
            .ask_for_mail(ADDRESS)
            .await;
        assert_eq!(failed_job(&shop, reason).await["finished_at"], Value::Null);
        assert!(!smtp.process.output().contains("recipients"));
    }
}
