/// Why a control did nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ledger has no order with this id.
    #[error("no order has the id {0:?}")]
    UnknownOrder(String),
    /// The number is none of [`cards::ALL`](crate::cards::ALL). It is not repeated: it may be real.
    #[error("the card is not a test card; 6280581110007215 is one that is accepted")]
    UnknownCard,
    /// No callback has this id.
    #[error("no callback has the id {0}")]
    UnknownCallback(usize),
    /// The order's state or balance does not allow it.
    #[error("{0}")]
    Refused(&'static str),
    /// No login has this name.
    #[error("no login has the name {0:?}")]
    UnknownLogin(String),
    /// The text is not a login. It is not repeated: it may hold a password.
    #[error("write a login as USER:PASSWORD:TERMINAL, such as bakery:s3cret:E000000002")]
    MalformedLogin,
}
