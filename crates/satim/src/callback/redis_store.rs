//! Processed orders that several instances share.

use std::fmt;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{AsyncCommands, RedisResult};

use super::{BoxError, ProcessedOrders};
use crate::OrderId;

/// Long, because giving up on a mark that then lands loses the order.
const TIMEOUT: Duration = Duration::from_secs(5);
const MARK_TRIES: u32 = 3;
const CONNECTION_RETRIES: usize = 2;

/// [`ProcessedOrders`] in Redis, one key an order. It needs the `redis` feature.
///
/// **A crash between the mark and the fulfilment loses the order**, as with any such store; so
/// does a Redis that takes a mark and then stops answering. The `satim-payments` crate is the way
/// that does not.
///
/// The keys never expire. A Redis that forgets one lets its order be handed over again, so turn
/// persistence on and eviction off.
///
/// ```no_run
/// # async fn connect() -> Result<(), satim::callback::BoxError> {
/// let store = satim::callback::RedisStore::connect("redis://127.0.0.1", "shop:paid:").await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct RedisStore {
    connection: ConnectionManager,
    key_prefix: String,
}

impl RedisStore {
    /// Connects now, and again whenever the connection breaks. A key is the prefix and the order id.
    ///
    /// # Errors
    ///
    /// Fails if the URL is not a Redis URL, or if the server cannot be reached or refuses the login.
    pub async fn connect(url: &str, key_prefix: &str) -> Result<Self, BoxError> {
        let config = ConnectionManagerConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT))
            .set_number_of_retries(CONNECTION_RETRIES);
        let client = redis::Client::open(url.trim())?;
        Ok(Self {
            connection: ConnectionManager::new_with_config(client, config).await?,
            key_prefix: key_prefix.to_owned(),
        })
    }

    fn key(&self, id: &OrderId) -> String {
        format!("{}{id}", self.key_prefix)
    }

    /// Safe to repeat: the token tells this call's own mark, whose reply was lost, from another's.
    async fn claim(&self, key: &str, token: &str) -> RedisResult<bool> {
        let (holder,): (String,) = redis::pipe()
            .atomic()
            .set_nx(key, token)
            .ignore()
            .get(key)
            .query_async(&mut self.connection.clone())
            .await?;
        Ok(holder == token)
    }
}

impl ProcessedOrders for RedisStore {
    async fn contains(&self, id: &OrderId) -> Result<bool, BoxError> {
        Ok(self.connection.clone().exists(self.key(id)).await?)
    }

    async fn mark(&self, id: &OrderId) -> Result<bool, BoxError> {
        let (key, token) = (self.key(id), hex::encode(rand::random::<[u8; 16]>()));
        for _ in 1..MARK_TRIES {
            if let Ok(is_first) = self.claim(&key, &token).await {
                return Ok(is_first);
            }
        }
        Ok(self.claim(&key, &token).await?)
    }
}

/// The connection's own `Debug` is left out: it knows the password.
impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore")
            .field("key_prefix", &self.key_prefix)
            .finish_non_exhaustive()
    }
}
