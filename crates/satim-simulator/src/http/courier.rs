//! The background task of a simulator with a socket: it keeps time and carries callbacks.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, redirect};
use tokio::task::JoinSet;

use crate::http::Shared;

const CALLBACK_TIMEOUT: Duration = Duration::from_secs(10);

/// Built at the first callback: loading the system's certificates is slow, and few tests need it.
type LazyClient = LazyLock<reqwest::Result<Client>>;

pub(crate) async fn run(shared: Arc<Shared>) {
    let client: Arc<LazyClient> = Arc::new(LazyLock::new(|| {
        Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .timeout(CALLBACK_TIMEOUT)
            .build()
    }));
    let woken = Arc::clone(&shared.lock().courier);
    let mut deliveries = JoinSet::new();
    loop {
        let (due, wait) = {
            let mut gateway = shared.lock();
            (
                std::mem::take(&mut gateway.callbacks.due),
                gateway.wait_for_next_timer(),
            )
        };
        for ids in due {
            deliveries.spawn(deliver(Arc::clone(&shared), Arc::clone(&client), ids));
        }
        tokio::select! {
            () = shared.stop.cancelled() => return,
            () = woken.notified() => {}
            () = tokio::time::sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            Some(_) = deliveries.join_next() => {}
        }
    }
}

async fn deliver(shared: Arc<Shared>, client: Arc<LazyClient>, ids: Vec<usize>) {
    for id in ids {
        let status = match LazyLock::force(&client) {
            Ok(client) => send(&shared, client, id).await,
            Err(error) => {
                tracing::warn!(%error, "the simulator has no HTTP client for callbacks");
                None
            }
        };
        shared.lock().record_try(id, status);
    }
}

async fn send(shared: &Shared, client: &Client, id: usize) -> Option<u16> {
    let request = {
        let gateway = shared.lock();
        let callback = &gateway.callbacks.all[id];
        let mut url = callback.url.clone();
        if gateway.switches.post_callbacks {
            client
                .post(url)
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
                .body(callback.query.clone())
        } else {
            url.set_query(Some(&callback.query));
            client.get(url)
        }
    };
    Some(request.send().await.ok()?.status().as_u16())
}
