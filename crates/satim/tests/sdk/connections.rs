//! The built-in transport, against servers on loopback that each test starts.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use satim::ErrorKind::*;
use satim::Outcome::*;
use satim::{Client, ClientBuilder, TransportError};
use satim_simulator::Simulator;
use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;

use crate::bench::{builder, failure, gateway, id};

type Heads = Arc<Mutex<Vec<String>>>;

async fn serve<F>(handle: impl Fn(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output = std::io::Result<()>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let address = listener.local_addr().expect("an address");
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(handle(stream));
        }
    });
    address
}

/// Reads a request, and gives its head in lower case.
async fn read_request(stream: &mut TcpStream) -> std::io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(char::from(stream.read_u8().await?.to_ascii_lowercase()));
    }
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    stream.read_exact(&mut vec![0; length.unwrap_or(0)]).await?;
    Ok(head)
}

/// Answers the first request of each connection with `response`, and hangs up on a second.
async fn answering(response: String) -> (SocketAddr, Heads) {
    let heads = Heads::default();
    let seen = Arc::clone(&heads);
    let server = serve(move |mut stream| {
        let (seen, response) = (Arc::clone(&seen), response.clone());
        async move {
            let head = read_request(&mut stream).await?;
            seen.lock().expect("no panic").push(head);
            stream.write_all(response.as_bytes()).await?;
            if response.contains("connection: close") {
                return Ok(());
            }
            read_request(&mut stream).await.map(drop)
        }
    });
    (server.await, heads)
}

fn client_at(scheme: &str, address: SocketAddr) -> ClientBuilder {
    builder()
        .base_url(format!("{scheme}://{address}/payment/rest"))
        .max_retries(0)
}

async fn reverse(settings: ClientBuilder) -> satim::Error {
    settings
        .build()
        .expect("a client")
        .reverse(&id("abc"))
        .await
        .expect_err("no such order")
}

fn file_of(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().expect("a file");
    std::fs::write(&file, bytes).expect("a write");
    file
}

/// Puts TLS in front of the simulator, with a certificate for `name` from a new authority.
async fn with_tls(
    gateway: &Simulator,
    name: &str,
) -> Result<(SocketAddr, rcgen::Certificate), Box<dyn std::error::Error>> {
    with_certificate(gateway, CertificateParams::new([name.to_owned()])?).await
}

async fn with_certificate(
    gateway: &Simulator,
    subject: CertificateParams,
) -> Result<(SocketAddr, rcgen::Certificate), Box<dyn std::error::Error>> {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority
        .distinguished_name
        .push(DnType::CommonName, "Test authority");
    let (authority, key) = (
        CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?,
        KeyPair::generate()?,
    );
    let certificate = subject.signed_by(&key, &authority)?;
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    )
    .with_safe_default_protocol_versions()?
    .with_no_client_auth()
    .with_single_cert(
        vec![certificate.der().clone()],
        key.serialize_der().try_into()?,
    )?;
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let behind: SocketAddr = gateway.url().trim_start_matches("http://").parse()?;
    let address = serve(move |stream| {
        let handshake = acceptor.accept(stream);
        async move {
            copy_bidirectional(
                &mut handshake.await?,
                &mut TcpStream::connect(behind).await?,
            )
            .await
            .map(drop)
        }
    });
    Ok((address.await, authority.as_ref().clone()))
}

#[tokio::test]
async fn tls_is_refused_with_an_unknown_authority_and_accepted_with_its_file() {
    let (gateway, _) = gateway().await;
    let (address, authority) = with_tls(&gateway, "127.0.0.1").await.unwrap();
    let (misnamed, its_authority) = with_tls(&gateway, "other.example").await.unwrap();
    let its_file = file_of(its_authority.pem());
    for settings in [
        client_at("https", address),
        client_at("https", misnamed).ca_file(its_file.path()),
    ] {
        let error = reverse(settings).await;
        assert_eq!((error.kind(), error.outcome()), (Network, NotSent));
        assert!(error.to_string().contains("ca_file"), "{error}");
    }
    assert!(gateway.calls().is_empty());

    let saved_on_windows = format!("\u{FEFF}{}", authority.pem().replace('\n', "\r\n"));
    let bundle = format!("# Ours\n{}{}", its_authority.pem(), authority.pem());
    for file in [
        file_of(authority.pem()),
        file_of(authority.der()),
        file_of(saved_on_windows),
        file_of(bundle),
    ] {
        assert_eq!(
            reverse(client_at("https", address).ca_file(file.path()))
                .await
                .kind(),
            UnknownOrder
        );
    }
}

/// A proxy that tunnels every connection to this address.
async fn tunnel_to(address: SocketAddr) -> String {
    let proxy = serve(move |mut stream| async move {
        read_request(&mut stream).await?;
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        let mut server = TcpStream::connect(address).await?;
        copy_bidirectional(&mut stream, &mut server).await.map(drop)
    });
    format!("http://{}", proxy.await)
}

/// Reads the start of the handshake, says this, and hangs up.
async fn not_tls(words: &'static [u8]) -> SocketAddr {
    serve(move |mut stream| async move {
        stream.read_u8().await?;
        stream.write_all(words).await
    })
    .await
}

#[tokio::test]
async fn a_failed_handshake_names_its_cause_and_has_sent_nothing() {
    use TransportError::{CertificateForAnotherHost, CertificateOutOfDate, Handshake};
    const PROTOCOL_VERSION_ALERT: &[u8] = &[21, 3, 1, 0, 2, 2, 70];
    let (gateway, _) = gateway().await;
    let valid = async |name: &str, from, until| {
        let mut subject = CertificateParams::new([name.to_owned()]).unwrap();
        subject.not_before = rcgen::date_time_ymd(from, 1, 1);
        subject.not_after = rcgen::date_time_ymd(until, 1, 1);
        with_certificate(&gateway, subject).await.unwrap()
    };
    let trusted =
        |(address, authority): (_, rcgen::Certificate)| (address, Some(file_of(authority.pem())));
    let plain = gateway.url().trim_start_matches("http://").parse().unwrap();
    for ((address, authority), cause, words) in [
        (
            (valid("127.0.0.1", 2000, 3000).await.0, None),
            TransportError::UnknownAuthority,
            "unknown authority",
        ),
        (
            trusted(valid("127.0.0.1", 2000, 2001).await),
            CertificateOutOfDate,
            "expired",
        ),
        (
            trusted(valid("127.0.0.1", 2999, 3000).await),
            CertificateOutOfDate,
            "not valid yet",
        ),
        (
            trusted(valid("other.example", 2000, 3000).await),
            CertificateForAnotherHost,
            "another host",
        ),
        ((plain, None), Handshake, "does not speak TLS"),
        ((not_tls(b"").await, None), Handshake, "hung up"),
        (
            (not_tls(PROTOCOL_VERSION_ALERT).await, None),
            Handshake,
            "TLS version",
        ),
    ] {
        let direct = || match &authority {
            Some(file) => client_at("https", address).ca_file(file.path()),
            None => client_at("https", address),
        };
        for settings in [direct(), direct().proxy(tunnel_to(address).await)] {
            let error = reverse(settings).await;
            assert_eq!(
                (error.kind(), error.outcome(), error.transport_error()),
                (Network, NotSent, Some(cause))
            );
            let text = error.to_string();
            assert!(text.contains(words) && !text.contains("DNS"), "{text}");
        }
    }
    assert!(gateway.calls().is_empty());
}

#[tokio::test]
async fn a_proxy_tunnels_tls_and_one_that_refuses_has_sent_nothing() {
    let (gateway, _) = gateway().await;
    let (address, authority) = with_tls(&gateway, "127.0.0.1").await.unwrap();
    let proxy = serve(move |mut stream| async move {
        let head = read_request(&mut stream).await?;
        // "me:p@ss" in base64, in lower case.
        if !head.starts_with(&format!("connect {address} ")) || !head.contains("basic bwu6cebzcw==")
        {
            return stream.write_all(b"HTTP/1.1 407 Who\r\n\r\n").await;
        }
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        copy_bidirectional(&mut stream, &mut TcpStream::connect(address).await?)
            .await
            .map(drop)
    });
    let (proxy, file) = (proxy.await, file_of(authority.pem()));
    let through = |login| {
        client_at("https", address)
            .ca_file(file.path())
            .proxy(format!("http://{login}@{proxy}"))
    };
    let refused = reverse(through("me:wrong")).await;
    assert_eq!((refused.outcome(), gateway.calls().len()), (NotSent, 0));
    assert_eq!(refused.transport_error(), Some(TransportError::Unreachable));
    assert_eq!(reverse(through("me:p%40ss")).await.kind(), UnknownOrder);
}

#[tokio::test]
async fn a_refused_connection_has_sent_nothing() {
    // Bound but not listening, so that no other test can be given the port.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for scheme in ["http", "https"] {
        let error = reverse(client_at(scheme, socket.local_addr().unwrap())).await;
        assert_eq!((error.kind(), error.outcome()), (Network, NotSent));
        assert_eq!(error.transport_error(), Some(TransportError::Unreachable));
    }
}

#[tokio::test]
async fn a_handshake_that_never_ends_has_sent_nothing() {
    let greeted = Arc::new(Notify::new());
    let signal = Arc::clone(&greeted);
    let silent = serve(move |mut stream| {
        signal.notify_one();
        async move { stream.read_to_end(&mut Vec::new()).await.map(drop) }
    });
    let (error, ()) = tokio::join!(reverse(client_at("https", silent.await)), async {
        greeted.notified().await;
        tokio::time::pause();
    });
    assert_eq!((error.kind(), error.outcome()), (Timeout, NotSent));
    assert!(error.to_string().contains("TLS handshake"), "{error}");
}

#[tokio::test]
async fn money_moves_on_a_new_connection_and_nothing_may_be_cached() {
    let (address, heads) =
        answering("HTTP/1.1 200 OK\r\ncontent-length: 15\r\n\r\n{\"errorCode\":0}".into()).await;
    let (client, id): (Client, _) = (client_at("http", address).build().unwrap(), id("abc"));
    client.warm_up().await;
    client.reverse(&id).await.unwrap();
    client.reverse(&id).await.unwrap();
    let head = heads.lock().unwrap().pop().unwrap();
    assert!(
        head.starts_with("post /payment/rest/reverse.do http/1.1\r\n"),
        "{head}"
    );
    for header in [
        "cache-control: no-store, no-cache",
        "pragma: no-cache",
        "content-type: application/x-www-form-urlencoded",
    ] {
        assert!(head.contains(header), "{head}");
    }
}

#[tokio::test]
async fn a_redirect_is_never_followed() {
    let (gateway, _) = gateway().await;
    let redirect = format!(
        "HTTP/1.1 307 Go\r\nlocation: {}/reverse.do\r\ncontent-length: 0\r\n\r\n",
        gateway.base_url()
    );
    let error = reverse(client_at("http", answering(redirect).await.0)).await;
    assert_eq!(
        (error.http_status(), error.outcome(), gateway.calls().len()),
        (Some(307), Unknown, 0)
    );
}

#[tokio::test]
async fn anything_that_breaks_after_the_request_is_an_unknown_outcome() {
    let cut_short =
        "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 99\r\n\r\n{\"errorCode\":0}";
    for response in [cut_short, "not http, connection: close"] {
        let (address, heads) = answering(response.into()).await;
        let result = client_at("http", address)
            .build()
            .unwrap()
            .reverse(&id("abc"))
            .await;
        assert_eq!(
            (failure(result), heads.lock().unwrap().len()),
            ((Network, Unknown), 1)
        );
    }
}

#[tokio::test]
async fn a_reply_without_end_is_cut_off() {
    let endless = serve(|mut stream| async move {
        read_request(&mut stream).await?;
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        loop {
            stream.write_all(&[b' '; 65_536]).await?;
        }
    });
    let error = reverse(client_at("http", endless.await)).await;
    assert!(error.to_string().contains("MAX_REPLY_BYTES"), "{error}");
}

#[tokio::test]
async fn clients_that_share_connections_keep_their_own_login_and_breaker() {
    let gateway = Simulator::start().await.expect("a simulator");
    let (address, authority) = with_tls(&gateway, "127.0.0.1").await.expect("TLS");
    let file = file_of(authority.pem());
    let lender = client_at("https", address).ca_file(file.path()).build();
    let lender = lender.expect("a client");
    // Connections of its own would have to read this file again.
    drop(file);

    let credentials = satim::Credentials::new("other", "wrong", "E2").expect("credentials");
    let borrower = Client::builder(satim::Environment::Test, credentials)
        .base_url(lender.base_url())
        .circuit_breaker(1, std::time::Duration::from_secs(3600))
        .sharing_connections(&lender)
        .build()
        .expect("a client");
    let kind_of = async |client: &Client| client.reverse(&id("abc")).await.map_err(|it| it.kind());
    assert_eq!(kind_of(&borrower).await.err(), Some(InvalidCredentials));
    gateway.fault(
        satim_simulator::Target::Any,
        satim_simulator::Fault::Http(503),
    );
    kind_of(&borrower).await.expect_err("an outage");
    assert_eq!(kind_of(&borrower).await.err(), Some(CircuitOpen));
    assert_eq!(kind_of(&lender).await.err(), Some(UnknownOrder));
}
