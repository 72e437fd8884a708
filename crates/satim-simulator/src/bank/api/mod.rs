//! What the gateway does with a call of its API, and what it replies.

mod dispatch;
mod form;
mod intake;
mod reading;
mod registration;
mod reply;

pub(crate) use self::form::Form;
pub(crate) use self::intake::{Answer, Held};
pub(crate) use self::reply::Reply;
use crate::Endpoint;

/// A call as it arrived. A fault may keep it for later.
pub(crate) struct Request {
    pub(crate) endpoint: Endpoint,
    pub(crate) form: Form,
    pub(crate) origin: String,
}

impl Request {
    /// The login that it names, rightly or not.
    fn login(&self) -> &str {
        self.form.get("userName").unwrap_or_default()
    }
}
