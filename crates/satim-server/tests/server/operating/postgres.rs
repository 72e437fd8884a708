//! Reaching PostgreSQL through a pooler, and over TLS.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::json;
use testkit::{Cluster, Pooler, TestDatabase};

use crate::harness::{Folder, Reply, Shop, text};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PgBouncer, and PostgreSQL's initdb and pg_ctl"]
async fn a_payment_is_taken_and_refunded_through_a_stock_pgbouncer_in_session_mode() {
    let (cluster, unused) = (Cluster::launch(), TestDatabase::sqlite());
    let pooler = Pooler::start(&cluster, "session").await;
    let mut shop = Shop::open_with(&unused, &format!("database = '{}'", pooler.url())).await;
    let (id, _) = shop.paid("order-1").await;

    // The new instance gets the server's sessions that the old one used.
    shop.restart().await;
    Reply::to(shop.operation(&id, "refunds", "key", json!({}))).await;
    shop.delivered(&id, "payment.refunded").await;
    assert_eq!(shop.server.get("/readyz").await.status, 200);
    assert_eq!(cluster.run("SELECT COUNT(*) FROM pay_payments"), "1");
}

#[tokio::test]
#[ignore = "needs PgBouncer, and PostgreSQL's initdb and pg_ctl"]
async fn what_goes_wrong_in_transaction_mode_names_the_pooler() {
    let (cluster, unused) = (Cluster::launch(), TestDatabase::sqlite());
    let pooler = Pooler::start(&cluster, "transaction").await;
    let folder = Folder::new(&unused).with(&format!("database = '{}'", pooler.url()));
    let check = folder.run(&["check"]).await;
    assert!(
        check.code == 1 && check.stdout.contains("must be in session mode"),
        "{check:?}"
    );
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
async fn a_database_is_verified_with_the_system_s_authorities_or_with_sslrootcert() {
    let (cluster, unused) = (Cluster::launch(), TestDatabase::sqlite());
    let (issuer, key) = (authority("the issuer"), KeyPair::generate().unwrap());
    let params = CertificateParams::new(["localhost".to_owned()]).unwrap();
    cluster.serve_tls(
        &params.signed_by(&key, &issuer).unwrap().pem(),
        &key.serialize_pem(),
    );
    let mut folder = Folder::new(&unused);
    folder.write("issuer.pem", issuer.pem());
    folder.write("other.pem", authority("another").pem());

    for (host, query, system, status, words) in [
        (
            "localhost",
            "sslmode=verify-full",
            "issuer.pem",
            "ok",
            "takes writes",
        ),
        (
            "localhost",
            "sslmode=verify-full",
            "other.pem",
            "failed",
            "UnknownIssuer",
        ),
        (
            "127.0.0.1",
            "sslmode=verify-full",
            "issuer.pem",
            "failed",
            "certificate names",
        ),
        (
            "127.0.0.1",
            "sslmode=verify-ca",
            "issuer.pem",
            "ok",
            "takes writes",
        ),
        (
            "localhost",
            "sslmode=verify-full&sslrootcert=issuer.pem",
            "other.pem",
            "ok",
            "takes writes",
        ),
        (
            "localhost",
            "sslrootcert=system",
            "issuer.pem",
            "ok",
            "takes writes",
        ),
        (
            "localhost",
            "sslrootcert=system",
            "other.pem",
            "failed",
            "UnknownIssuer",
        ),
        (
            "localhost",
            "sslmode=require",
            "other.pem",
            "ok",
            "takes writes",
        ),
        (
            "localhost",
            "sslmode=require&sslrootcert=other.pem",
            "other.pem",
            "warning",
            "not verified",
        ),
        (
            "localhost",
            "sslrootcert=other.pem",
            "other.pem",
            "warning",
            "sslmode=verify-full",
        ),
        (
            "localhost",
            "sslmod=verify-full",
            "other.pem",
            "warning",
            "misspelt",
        ),
        (
            "localhost",
            "sslmode=verify_full",
            "other.pem",
            "failed",
            "sslmode must be",
        ),
        (
            "localhost",
            "sslmode=verify-full&sslrootcert=absent.pem",
            "other.pem",
            "failed",
            "absent.pem",
        ),
    ] {
        let url = cluster.url().replace("127.0.0.1", host);
        folder.set(&format!("database = '{url}?{query}'"));
        let mut check = folder.command(&["check", "--json"]);
        check
            .env("SSL_CERT_FILE", system)
            .env_remove("SSL_CERT_DIR");
        let output = check.output().await.unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let mut checks = report["checks"].as_array().unwrap().iter();
        let found = checks.find(|check| check["name"] == "database").unwrap();
        assert_eq!(text(found, "status"), status, "{host}?{query}: {found}");
        assert!(found.to_string().contains(words), "{host}?{query}: {found}");
        assert_eq!(output.status.success(), status != "failed");
    }
}
