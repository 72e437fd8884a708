//! Resolving names that strangers chose.
//!
//! The system's resolver holds a thread until it answers, whoever stopped waiting. A silent name
//! server must not take the threads that every other call needs.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

/// Half of the threads that tokio may block.
const MAX_LOOKUPS: usize = 256;

type Answer = Result<Vec<SocketAddr>, String>;

static UNDER_WAY: LazyLock<Mutex<HashMap<String, watch::Receiver<Option<Answer>>>>> =
    LazyLock::new(Mutex::default);

/// All who ask for a name at once share one thread, so one app's webhooks can hold only a few.
pub(super) async fn resolve(name: &str) -> Answer {
    resolve_with(name, |name| {
        let found = std::net::ToSocketAddrs::to_socket_addrs(&(name, 0));
        found.map(Vec::from_iter).map_err(|error| error.to_string())
    })
    .await
}

async fn resolve_with(name: &str, ask: impl FnOnce(&str) -> Answer + Send + 'static) -> Answer {
    let mut answer = {
        let mut under_way = under_way();
        // A lookup that has ended has dropped its sender.
        under_way.retain(|_, answer| answer.has_changed().is_ok());
        match under_way.get(name) {
            Some(answer) => answer.clone(),
            None if under_way.len() >= MAX_LOOKUPS => {
                return Err(format!(
                    "{MAX_LOOKUPS} names are being resolved (MAX_LOOKUPS)"
                ));
            }
            None => {
                let ((sender, answer), name) = (watch::channel(None), name.to_owned());
                under_way.insert(name.clone(), answer.clone());
                tokio::task::spawn_blocking(move || sender.send_replace(Some(ask(&name))));
                answer
            }
        }
    };
    let answered = answer.wait_for(Option::is_some).await;
    let answered = answered.ok().and_then(|answer| answer.clone());
    answered.unwrap_or_else(|| Err("the lookup was stopped".into()))
}

fn under_way() -> MutexGuard<'static, HashMap<String, watch::Receiver<Option<Answer>>>> {
    UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn m7_a_silent_name_holds_one_thread_however_often_it_is_asked_for() {
        let (speak, silence) = std::sync::mpsc::channel();
        let silent = resolve_with("silent.example", move |_| silence.recv().unwrap());
        assert!(silent.now_or_never().is_none());
        let mut again = Box::pin(resolve_with(
            "silent.example",
            |_| Err("asked twice".into()),
        ));
        assert!((&mut again).now_or_never().is_none());

        assert!(resolve("localhost").await.unwrap()[0].ip().is_loopback());
        speak.send(Ok(Vec::new())).unwrap();
        assert_eq!(again.await, Ok(Vec::new()));
    }
}
