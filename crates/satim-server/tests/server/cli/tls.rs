//! A failed TLS handshake is reported as one, wherever an operator looks.

use std::net::SocketAddr;
use std::sync::Arc;

use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use satim_simulator::Simulator;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use super::{account_at, assert_says, json};
use crate::harness::{API_KEY, Folder, text};

/// A server that only shakes hands, and its certificate in PEM form.
async fn serve_certificate(name: &str, until_year: i32) -> (SocketAddr, String) {
    let mut subject = CertificateParams::new([name.to_owned()]).unwrap();
    subject.not_after = date_time_ymd(until_year, 1, 1);
    let key = KeyPair::generate().unwrap();
    let certificate = subject.self_signed(&key).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(
            vec![certificate.der().clone()],
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        );
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(acceptor.accept(client));
        }
    });
    (address, certificate.pem())
}

fn account_over_tls(address: SocketAddr) -> Folder {
    account_at(&format!("http://{address}")).with(&format!(
        "listen = '127.0.0.1:0'
         api_keys = ['{API_KEY}']
         gateway.base_url = 'https://{address}/payment/rest'"
    ))
}

#[tokio::test]
async fn check_the_gateway_commands_and_the_log_name_what_failed_in_the_handshake() {
    let simulator = Simulator::start().await.unwrap();
    let plain = simulator.url()["http://".len()..].parse().unwrap();
    let (unknown, _) = serve_certificate("127.0.0.1", 3000).await;
    let (expired, expired_pem) = serve_certificate("127.0.0.1", 2001).await;
    let (misnamed, misnamed_pem) = serve_certificate("other.example", 3000).await;
    for (address, trusted, cause, advice) in [
        (
            unknown,
            None,
            "from an unknown authority",
            "gateway.ca_file",
        ),
        (
            expired,
            Some(expired_pem),
            "has expired",
            "this machine's date",
        ),
        (
            misnamed,
            Some(misnamed_pem),
            "for another host",
            "the host in gateway.base_url",
        ),
        (plain, None, "does not speak TLS", "write http://"),
    ] {
        let mut folder = account_over_tls(address);
        if let Some(pem) = trusted {
            folder.write("trusted.pem", pem);
            folder.set("gateway.ca_file = 'trusted.pem'");
        }
        let report = json(&folder, "check", 1).await;
        let checks = report["checks"].as_array().unwrap();
        let failed: Vec<_> = checks
            .iter()
            .filter(|it| it["status"] == "failed")
            .collect();
        assert_eq!((failed.len(), text(failed[0], "name")), (1, "tls"));
        assert_says(&failed[0].to_string(), &[cause, advice]);

        let refund = json(&folder, "gateway refund abc --amount 100", 1).await;
        assert_eq!(refund["error"]["outcome"], "not_sent");
        assert_says(text(&refund["error"], "message"), &[cause]);

        let server = folder.serve().await;
        let sale = json!({ "reference": "order-1", "amount": "1500" });
        let payment = server.post("/v1/payments", sale).await.json(201);
        let attempts = format!("/v1/payments/{}/attempts", text(&payment, "id"));
        let refusal = server.post(&attempts, json!({})).await;
        refusal.problem(503, "gateway_unavailable");
        server.process.line_with(cause).await;

        let all = format!("{report}{refund}{}", server.process.output());
        assert!(!all.contains("DNS") && !all.contains("firewall"), "{all}");
    }
    assert!(simulator.calls().is_empty());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_variable_that_names_no_authorities_is_named() {
    let folder = account_over_tls(serve_certificate("127.0.0.1", 3000).await.0);
    folder.write("empty.pem", "");
    for (variable, path, fault) in [
        ("SSL_CERT_FILE", "missing.pem", "does not exist"),
        ("SSL_CERT_FILE", "empty.pem", "has no readable certificate"),
        ("SSL_CERT_DIR", "missing", "does not exist"),
    ] {
        for line in [&["check"][..], &["serve"], &["gateway", "status", "abc"]] {
            let mut command = folder.command(line);
            command
                .env_remove("SSL_CERT_FILE")
                .env_remove("SSL_CERT_DIR");
            let output = command.env(variable, path).output().await.unwrap();
            assert_eq!(output.status.code(), Some(1));
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_says(
                &said,
                &[&format!("{variable} names {path:?}, which {fault}")],
            );
            assert!(!said.contains("ca_file"), "{said}");
        }
    }
}
