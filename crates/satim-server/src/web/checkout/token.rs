//! The unguessable part of a page's address, which names a payment, a permanent link or a bill.

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use satim::Language;
use satim_inbox::Database;
use satim_payments::Error;

use super::Checkout;

/// Longer than any token.
const MAX_TOKEN_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Payment,
    Link,
    Bill,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Token {
    pub kind: Kind,
    /// Decoded, so that a link has one spelling. Empty if it cannot be a token.
    pub text: String,
}

impl Kind {
    pub(super) fn of(head: &Parts) -> Self {
        match head.uri.path().trim_start_matches("/pay/").split_once('/') {
            Some(("link", _)) => Self::Link,
            Some(("bill", _)) => Self::Bill,
            _ => Self::Payment,
        }
    }
}

impl Token {
    pub(super) async fn of(head: &mut Parts) -> Self {
        let parameters = RawPathParams::from_request_parts(head, &()).await;
        let text = parameters.iter().flatten().next().map(|(_, text)| text);
        let text = text.filter(|it| it.len() <= MAX_TOKEN_BYTES);
        Self {
            kind: Kind::of(head),
            text: text.unwrap_or_default().to_owned(),
        }
    }

    /// The name of the merchant that has it.
    pub(super) async fn owner(&self, database: &Database) -> Result<Option<String>, Error> {
        match self.kind {
            Kind::Payment => satim_payments::app_of_checkout_token(database, &self.text).await,
            Kind::Link => satim_billing::app_of_link_token(database, &self.text).await,
            Kind::Bill => satim_billing::app_of_bill_token(database, &self.text).await,
        }
    }

    /// The language in which its page opens.
    pub(super) async fn language(&self, checkout: &Checkout) -> Result<Language, Error> {
        let (payments, billing) = (&checkout.payments, &checkout.billing);
        Ok(match self.kind {
            Kind::Payment => payments.get_by_checkout_token(&self.text).await?.language,
            Kind::Link => billing.link_by_token(&self.text).await?.terms.language,
            Kind::Bill => billing.bill_by_token(&self.text).await?.language,
        })
    }
}

/// The language that the payer chose with the switch. A payment's pages have none (C8).
pub(super) fn chosen_language(head: &Parts) -> Option<Language> {
    let query = head
        .uri
        .query()
        .filter(|_| Kind::of(head) != Kind::Payment)?;
    let (_, code) =
        url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "lang")?;
    code.parse().ok()
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::body::{Body, to_bytes};
    use axum::extract::Request;
    use axum::routing::get;
    use tower::ServiceExt;

    use super::*;

    #[tokio::test]
    async fn a_link_has_one_token_however_it_is_spelt() {
        let echo = async |mut parts: Parts| Token::of(&mut parts).await.text;
        let router = Router::new().route("/pay/{token}", get(echo));
        let too_long = "a".repeat(MAX_TOKEN_BYTES + 1);
        for (spelling, token) in [
            ("ab1", "ab1"),
            ("%61b%31", "ab1"),
            ("%ff", ""),
            (&too_long, ""),
        ] {
            let request = Request::get(format!("/pay/{spelling}")).body(Body::empty());
            let response = router.clone().oneshot(request.unwrap()).await.unwrap();
            assert_eq!(to_bytes(response.into_body(), 1024).await.unwrap(), token);
        }
    }
}
