use jiff::Timestamp;
use serde::Serialize;

use crate::{Endpoint, Fault};

/// A request that reached the gateway, whatever became of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// What was called.
    pub endpoint: Endpoint,
    /// When it arrived, on the simulator's clock.
    pub at: Timestamp,
    /// The order it named or made, if there is one.
    pub order_id: Option<String>,
    /// Its `amount` field, in centimes.
    pub amount: Option<u64>,
    /// Whether the gateway carried it out. It turns true when a late or held call lands.
    pub applied: bool,
    /// The gateway's error code, if it refused.
    pub error_code: Option<u32>,
    /// The fault it met.
    pub fault: Option<Fault>,
    /// Whether it is waiting for [`release`](crate::Simulator::release).
    pub held: bool,
    #[serde(skip)]
    pub(crate) fields: Box<str>,
}

impl Call {
    /// A field as it was sent. The password is not kept.
    pub fn field(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.fields.as_bytes())
            .find_map(|(key, value)| (key == name).then(|| value.into_owned()))
    }
}
