//! A client that keeps its connection is told when the server will not.

use testkit::TestDatabase;
use tokio::io::AsyncWriteExt;

use crate::harness::inbox::source;
use crate::harness::{API_KEY, Shop, until_closed};

#[tokio::test]
async fn every_answer_that_leaves_a_body_unread_says_that_the_connection_closes() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, &source("monedo")).await;
    let half = "Content-Length: 9\r\n\r\n{";
    let huge = "Content-Length: 50000000\r\n\r\n";
    let key = format!("Authorization: Bearer {API_KEY}\r\nContent-Type: application/json");
    for (request, rest, status) in [
        (
            "POST /v1/payments HTTP/1.1",
            format!("{key}\r\n{huge}"),
            413,
        ),
        (
            "POST /v1/payments HTTP/1.1",
            format!("Expect: 100-continue\r\n{key}\r\n{huge}"),
            413,
        ),
        (
            "POST /v1/payments HTTP/1.0",
            format!("Connection: keep-alive\r\n{key}\r\n{huge}"),
            413,
        ),
        (
            "POST /v1/payments HTTP/1.1",
            format!("{key}\r\nTransfer-Encoding: chunked\r\n\r\nnot a size\r\n"),
            400,
        ),
        ("POST /v1/payments HTTP/1.1", half.into(), 401),
        ("POST /hooks/monedo HTTP/1.1", huge.into(), 413),
        ("POST /hooks/nobody HTTP/1.1", half.into(), 404),
        ("POST /pay/nothing HTTP/1.1", half.into(), 404),
        ("POST /nowhere HTTP/1.1", half.into(), 404),
        ("PUT /healthz HTTP/1.1", half.into(), 405),
        ("GET /healthz HTTP/1.1", half.into(), 200),
        (
            "GET /healthz HTTP/1.1",
            format!("Cookie: {}\r\n\r\n", "x".repeat(200_000)),
            431,
        ),
    ] {
        let sent = format!("{request}\r\nHost: shop\r\n{rest}");
        let answer = until_closed(shop.server.connect(&sent).await).await;
        assert_eq!(answer[9..12], status.to_string(), "{request}: {answer}");
        let said: Vec<_> = answer
            .lines()
            .filter(|line| line.starts_with("connection:"))
            .collect();
        assert_eq!(said, ["connection: close"], "{request}: {answer}");
    }
}

#[tokio::test]
async fn a_refusal_of_a_body_that_was_read_keeps_the_connection() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let mut socket = shop.server.connect("").await;
    for rest in [
        "Content-Length: 1\r\n\r\n{",
        "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n\r\n",
        "Connection: close\r\nContent-Length: 1\r\n\r\n{",
    ] {
        let request = format!(
            "POST /v1/payments HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {API_KEY}\r\n\
             Content-Type: application/json\r\n{rest}"
        );
        socket.write_all(request.as_bytes()).await.unwrap();
    }
    let answers = until_closed(socket).await;
    assert_eq!(answers.matches("malformed_json").count(), 3, "{answers}");
    assert_eq!(answers.matches("connection: close").count(), 1, "{answers}");
}
