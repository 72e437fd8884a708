use super::Endpoint;
use crate::error::with_causes;
use crate::{Database, Result};

/// An address that is called only to show that we are alive. It follows a webhook's rules, and only
/// its origin ever prints.
#[derive(Clone, Debug)]
pub struct Beacon(Endpoint);

impl Beacon {
    /// Fails if a webhook could not have this URL.
    pub fn new(url: &str) -> Result<Self> {
        Endpoint::parse(url).map(Self)
    }

    /// Makes one GET. Unless it is answered with 2xx, gives a reason that is safe to log.
    pub async fn call(&self, database: &Database) -> Result<(), String> {
        let client = self.0.client(database).map_err(|it| with_causes(&it))?;
        match client.get(self.0.url().clone()).send().await {
            Ok(answer) if answer.status().is_success() => Ok(()),
            Ok(answer) => Err(format!("answered {}", answer.status().as_u16())),
            Err(error) => Err(with_causes(&error.without_url())),
        }
    }
}
