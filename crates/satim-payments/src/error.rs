use std::fmt;

use satim_inbox::MaybeDeadlock;

pub(crate) const REFERENCE_IN_USE: &str = "reference_in_use";
pub(crate) const ACCOUNT_MISSING: &str = "the order was made with another gateway login: add that \
    login as a former account, or say that it was renamed";

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value is wrong; [`Error::field`] says which. Nothing changed.
    Invalid,
    /// There is no such thing.
    NotFound,
    /// The payment's present state forbids it. Nothing changed.
    Conflict,
    /// The gateway is down or will not take our order, or lost orders are being looked for there.
    /// Try again later.
    Gateway,
    /// The database failed. Try again later; every call is safe to repeat.
    Storage,
}

/// Why a call failed. Its text is fit to show to the shop, and holds no secret.
///
/// The text includes the cause. Its `source` is the [`gateway_error`](Self::gateway_error) or the
/// [`database_error`](Self::database_error), if it has one.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    code: &'static str,
    field: Option<&'static str>,
    message: String,
    cause: Option<Cause>,
}

#[derive(Debug)]
enum Cause {
    Gateway(Box<satim::Error>),
    Database(Box<satim_inbox::Error>),
}

impl Error {
    /// What a caller can do about it.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A stable word for the cause, such as `payment_not_open`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The field at fault, if one is.
    pub fn field(&self) -> Option<&'static str> {
        self.field
    }

    /// The SDK's error, if a failed registration made the gateway unavailable.
    pub fn gateway_error(&self) -> Option<&satim::Error> {
        match &self.cause {
            Some(Cause::Gateway(error)) => Some(error),
            _ => None,
        }
    }

    /// The database's error, if the database failed.
    pub fn database_error(&self) -> Option<&satim_inbox::Error> {
        match &self.cause {
            Some(Cause::Database(error)) => Some(error),
            _ => None,
        }
    }

    pub(crate) fn is_outage(&self) -> bool {
        self.database_error()
            .is_some_and(satim_inbox::Error::is_outage)
    }

    /// As all who share a commit are told of it.
    pub(crate) fn for_the_group(self) -> satim_inbox::Error {
        match self.cause {
            Some(Cause::Database(error)) => *error,
            _ => satim_inbox::Error::of_a_group(self.message),
        }
    }

    fn new(kind: ErrorKind, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            kind,
            code,
            field: None,
            message: message.into(),
            cause: None,
        }
    }

    #[doc(hidden)]
    pub fn invalid(field: &'static str, cause: impl fmt::Display) -> Self {
        let error = Self::new(
            ErrorKind::Invalid,
            "invalid_field",
            format!("{field} {cause}"),
        );
        Self {
            field: Some(field),
            ..error
        }
    }

    /// The SDK's own words for a value that it refused.
    #[doc(hidden)]
    pub fn refused_value(field: &'static str, error: &satim::Error) -> Self {
        Self {
            message: error.to_string(),
            ..Self::invalid(field, "")
        }
    }

    #[doc(hidden)]
    pub fn reference_in_use(message: impl Into<String>) -> Self {
        Self {
            field: Some("reference"),
            ..Self::conflict(REFERENCE_IN_USE, message)
        }
    }

    pub(crate) fn reference_changes_hands() -> Self {
        Self::reference_in_use("the reference keeps changing hands; try again")
    }

    #[doc(hidden)]
    pub fn with_code(self, code: &'static str) -> Self {
        Self { code, ..self }
    }

    #[doc(hidden)]
    pub fn not_found(noun: &str) -> Self {
        Self::new(
            ErrorKind::NotFound,
            "not_found",
            format!("there is no such {noun}"),
        )
    }

    #[doc(hidden)]
    pub fn conflict(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, code, message)
    }

    pub(crate) fn gateway_unavailable(cause: impl fmt::Display) -> Self {
        let message = format!("the gateway is unavailable: {cause}");
        Self::new(ErrorKind::Gateway, "gateway_unavailable", message)
    }

    #[doc(hidden)]
    pub fn recovering() -> Self {
        let message = "the books were restored from a backup, and no attempt can start until the \
                       orders made since have been found: try again shortly";
        Self::new(ErrorKind::Gateway, "recovering", message)
    }

    #[doc(hidden)]
    pub fn suspended() -> Self {
        let message = "the merchant is suspended, and takes no new payment";
        Self::conflict("merchant_suspended", message)
    }

    /// M4: no other login may stand in for it.
    pub(crate) fn account_missing() -> Self {
        Self::gateway_unavailable(ACCOUNT_MISSING)
    }

    #[doc(hidden)]
    pub fn corrupt(column: &str, cause: impl fmt::Display) -> Self {
        let message = format!("the stored {column} cannot be read: {cause}");
        Self::new(ErrorKind::Storage, "database_unavailable", message)
    }

    pub(crate) fn registration_failed(error: satim::Error) -> Self {
        let failure = Self::gateway_unavailable(&error);
        Self {
            cause: Some(Cause::Gateway(Box::new(error))),
            ..failure
        }
    }
}

impl MaybeDeadlock for Error {
    fn is_deadlock(&self) -> bool {
        self.database_error()
            .is_some_and(MaybeDeadlock::is_deadlock)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self.cause.as_ref()? {
            Cause::Gateway(error) => Some(error.as_ref()),
            Cause::Database(error) => Some(error.as_ref()),
        }
    }
}

impl From<satim_inbox::Error> for Error {
    fn from(error: satim_inbox::Error) -> Self {
        let message = format!("the database failed: {error}");
        let cause = Some(Cause::Database(Box::new(error)));
        Self {
            cause,
            ..Self::new(ErrorKind::Storage, "database_unavailable", message)
        }
    }
}
