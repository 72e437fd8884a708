//! Input that can never be stored is refused, and harms nobody else (J1).

use futures_util::future::join_all;
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::inbox::{order_paid, source};
use crate::harness::{API_KEY, Inbox, Reply, Server, Shop, text, until_closed};

const MEGABYTE: usize = 1024 * 1024;

on_both_engines!(
    async fn j1_an_event_that_cannot_be_stored_fails_alone(database: &TestDatabase) {
        let inbox = Inbox::open(database).await;
        let nested = format!(
            r#"{{"id":"deep","type":"a","data":{}{}}}"#,
            "[".repeat(100_000),
            "]".repeat(100_000)
        );
        let bad = [
            (order_paid("evt\0"), "control character"),
            (order_paid(&"x".repeat(10_000)), "MAX_ID_BYTES"),
            (nested, "MAX_JSON_DEPTH"),
        ];
        let refusals = join_all(bad.iter().cycle().take(12).map(async |(body, cause)| {
            let problem = Reply::to(inbox.server.hook("monedo", body))
                .await
                .problem(400, "invalid_event");
            assert!(text(&problem, "detail").contains(cause), "{problem}");
        }));
        let good: Vec<_> = (10..30).map(|number| format!("evt_{number}")).collect();
        let (_, statuses) = tokio::join!(
            refusals,
            join_all(good.iter().map(|id| inbox.server.offer(id)))
        );
        assert_eq!(statuses, [204; 20]);

        // PostgreSQL's text and JSON types refuse a NUL, even escaped.
        let nul_in_data = r#"{"id":"evt_9","type":"a","data":"\u0000"}"#;
        assert_eq!(
            Reply::to(inbox.server.hook("monedo", nul_in_data))
                .await
                .status,
            204
        );
        inbox.server.until_delivered(21).await;
        assert_eq!(inbox.delivered()[..20], good);
    }
);

/// Sends `head` and then `part` fifty times, and only then reads, as most clients do.
async fn send_whole(server: &Server, head: &str, part: &str) -> String {
    let mut socket = server.connect(&format!("{head}\r\n\r\n")).await;
    for _ in 0..50 {
        socket.write_all(part.as_bytes()).await.unwrap();
    }
    until_closed(socket).await
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn j1_a_50_megabyte_body_gets_413_and_takes_no_memory() {
    let database = TestDatabase::sqlite();
    let settings = format!(
        "gateway.allow_unverified_callbacks = true\n{}",
        source("monedo")
    );
    let shop = Shop::open_with(&database, &settings).await;
    let server = &shop.server;
    #[cfg(target_os = "linux")]
    let before = server.process.peak_memory();

    let megabyte = " ".repeat(MEGABYTE);
    let chunk = format!("{MEGABYTE:x}\r\n{megabyte}\r\n");
    for path in ["/hooks/monedo", "/callbacks/satim", "/v1/payments"] {
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {API_KEY}\r\nContent-Type: application/json\r\n"
        );
        let (announced, chunked) = (
            format!("{head}Content-Length: {}", 50 * MEGABYTE),
            format!("{head}Transfer-Encoding: chunked"),
        );
        let (unsent, sent, streamed, other_request) = tokio::join!(
            send_whole(server, &announced, ""),
            send_whole(server, &announced, &megabyte),
            send_whole(server, &chunked, &chunk),
            server.offer(path),
        );
        for answer in [unsent, sent, streamed] {
            assert!(
                answer.starts_with("HTTP/1.1 413") && answer.contains("MAX_BODY_BYTES"),
                "{answer}"
            );
            assert!(answer.contains("\r\nconnection: close\r\n"), "{answer}");
        }
        assert_eq!(other_request, 204);
    }
    #[cfg(target_os = "linux")]
    assert!(server.process.peak_memory() < before + 30 * MEGABYTE);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn unfinished_bodies_share_a_bounded_room_and_shut_out_no_small_event() {
    let database = TestDatabase::sqlite();
    let inbox = Inbox::open(&database).await;
    let server = &inbox.server;
    let head = format!(
        "POST /hooks/monedo HTTP/1.1\r\nHost: shop\r\nExpect: 100-continue\r\nContent-Length: {MEGABYTE}\r\n\r\n"
    );
    let large = order_paid("evt_large") + &" ".repeat(20_000);
    let status = async || Reply::to(server.hook("monedo", &large)).await.status;

    // The server asks for a body only once it has found room for it.
    let mut unfinished = Vec::new();
    for _ in 0..256 {
        let mut socket = server.connect(&head).await;
        let mut answer = [0; 12];
        socket.read_exact(&mut answer).await.unwrap();
        assert_eq!(&answer, b"HTTP/1.1 100");
        unfinished.push(socket);
    }
    let refused = Reply::to(server.hook("monedo", &large)).await;
    refused.problem(503, "too_busy");
    assert_eq!(refused.header("connection"), "close");
    assert_eq!(server.offer("evt_small").await, 204);
    drop(unfinished);
    eventually("there is room again", || async { status().await == 204 }).await;
}
