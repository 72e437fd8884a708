//! Step 1: which order does the callback name?

use std::collections::BTreeMap;
use std::fmt;

use http::header::CONTENT_TYPE;

use super::Rejection::{self, InvalidSource};
use crate::OrderId;

/// The largest query, form body or map that is read. A real callback has a few hundred bytes.
pub const MAX_CALLBACK_BYTES: usize = 16 * 1024;

const TOO_LARGE: Rejection = InvalidSource("is larger than 16 KiB");
/// Two readers could each take another of the values: one to check it, one to act on it.
const REPEATED: Rejection = InvalidSource("repeats a parameter");

const MD_ORDER: &str = "mdOrder";
const ORDER_ID: &str = "orderId";
const CHECKSUM: &str = "checksum";
const SIGN_ALIAS: &str = "sign_alias";

type Parameters = BTreeMap<String, String>;

/// A well-formed callback, not yet believed.
///
/// It gives out the order's id and nothing else: its `status`, `operation` and `amount` may be
/// forged or stale. The id is `orderId`, or else `mdOrder`; on a signed callback `mdOrder` wins.
///
/// Every constructor fails with [`Rejection::InvalidSource`] if there is no valid id, if a parameter
/// is repeated, or if the input is larger than [`MAX_CALLBACK_BYTES`].
///
/// ```
/// use satim::callback::Callback;
///
/// let callback = Callback::from_url("/callback?mdOrder=Vb3nTq8LxWc5KdAAAC2M&status=1")?;
/// assert_eq!(callback.order_id().as_str(), "Vb3nTq8LxWc5KdAAAC2M");
/// # Ok::<(), satim::callback::Rejection>(())
/// ```
#[derive(Clone)]
pub struct Callback {
    order_id: OrderId,
    parameters: Parameters,
}

impl Callback {
    /// From a bare order id. It has no checksum, so only an unverified handler accepts it.
    pub fn from_id(id: &str) -> Result<Self, Rejection> {
        Self::from_map([(ORDER_ID, id)])
    }

    /// From a whole URL, or a path and its query.
    pub fn from_url(url: &str) -> Result<Self, Rejection> {
        let sent = url.split_once('#').map_or(url, |(sent, _fragment)| sent);
        Self::from_query(sent.split_once('?').map_or("", |(_, query)| query))
    }

    /// From a query string, with or without its `?`.
    pub fn from_query(query: &str) -> Result<Self, Rejection> {
        let query = query.trim_ascii_start();
        Self::from_form(query.strip_prefix('?').unwrap_or(query).as_bytes())
    }

    /// From an `application/x-www-form-urlencoded` body.
    pub fn from_form(body: &[u8]) -> Result<Self, Rejection> {
        Self::new(decode(body)?)
    }

    /// From names and values that are decoded already.
    ///
    /// Prefer the raw query or body: a framework's map has dropped the repeats that would be refused.
    pub fn from_map<N, V>(pairs: impl IntoIterator<Item = (N, V)>) -> Result<Self, Rejection>
    where
        N: AsRef<str>,
        V: AsRef<str>,
    {
        Self::new(collect(pairs)?)
    }

    /// From a request's query and its form body together, whatever its method.
    ///
    /// A parameter may be in both if it has the same value in both. A body whose `Content-Type`
    /// says that it is not a form is ignored.
    pub fn from_request<B: AsRef<[u8]>>(request: &http::Request<B>) -> Result<Self, Rejection> {
        let mut parameters = decode(request.uri().query().unwrap_or("").as_bytes())?;
        if request.headers().get(CONTENT_TYPE).is_none_or(is_form) {
            for (name, value) in decode(request.body().as_ref())? {
                if *parameters.entry(name).or_insert_with(|| value.clone()) != value {
                    return Err(REPEATED);
                }
            }
        }
        Self::new(parameters)
    }

    /// The order to read from the gateway.
    pub fn order_id(&self) -> &OrderId {
        &self.order_id
    }

    fn new(parameters: Parameters) -> Result<Self, Rejection> {
        // A signed value that holds `;orderId;…` can be cut into two parameters, checksum intact.
        let names = if parameters.contains_key(CHECKSUM) {
            [MD_ORDER, ORDER_ID]
        } else {
            [ORDER_ID, MD_ORDER]
        };
        let order_id = names
            .iter()
            .find_map(|&name| parameters.get(name))
            .ok_or(InvalidSource("has neither mdOrder nor orderId"))?
            .parse()
            .map_err(|_| {
                InvalidSource("has an order id that is not 1 to 128 letters, digits or hyphens")
            })?;
        Ok(Self {
            order_id,
            parameters,
        })
    }

    pub(super) fn checksum(&self) -> Option<&str> {
        self.parameters.get(CHECKSUM).map(String::as_str)
    }

    /// What the gateway signs: `name;value;` for each parameter, sorted by name.
    ///
    /// `None` if the text could have been signed for another order. The gateway does not escape
    /// `;`, so an `mdOrder` inside a name or a value may be the real one, hidden by the sender.
    pub(super) fn signed_text(&self) -> Option<String> {
        let text: String = self
            .parameters
            .iter()
            .filter(|(name, _)| ![CHECKSUM, SIGN_ALIAS].contains(&name.as_str()))
            .flat_map(|(name, value)| [name, ";", value, ";"])
            .collect();
        let mentions = text.split(';').filter(|&part| part == MD_ORDER).count();
        (mentions == usize::from(self.parameters.contains_key(MD_ORDER))).then_some(text)
    }
}

/// The other parameters may name the card holder.
impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callback")
            .field("order_id", &self.order_id)
            .finish_non_exhaustive()
    }
}

fn is_form(content_type: &http::HeaderValue) -> bool {
    let media_type = content_type.as_bytes().split(|&b| b == b';').next();
    media_type.is_some_and(|name| {
        name.trim_ascii()
            .eq_ignore_ascii_case(b"application/x-www-form-urlencoded")
    })
}

fn decode(encoded: &[u8]) -> Result<Parameters, Rejection> {
    if encoded.len() > MAX_CALLBACK_BYTES {
        return Err(TOO_LARGE);
    }
    collect(form_urlencoded::parse(encoded.trim_ascii()))
}

fn collect(
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<Parameters, Rejection> {
    let mut parameters = Parameters::new();
    let mut room = MAX_CALLBACK_BYTES;
    for (name, value) in pairs {
        let (name, value) = (name.as_ref(), value.as_ref());
        room = room
            .checked_sub(name.len() + value.len())
            .ok_or(TOO_LARGE)?;
        if parameters.insert(name.into(), value.into()).is_some() {
            return Err(REPEATED);
        }
    }
    Ok(parameters)
}
