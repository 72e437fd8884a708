//! The gateway's callbacks. One is only a hint: it wakes its payment's job, which asks the gateway.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::routing::get;
use governor::{DefaultKeyedRateLimiter, Quota};
use satim::callback::{Callback, Rejection};
use satim_payments::PaymentId;

use crate::service::{CALLBACK_PATH, Service};
use crate::web::http::{Problem, read_body};

/// For each payment, on each instance.
const MAX_CALLBACKS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// Past this many, payments whose budget is whole again are forgotten.
const REMEMBERED_PAYMENTS: usize = 10_000;

type Budgets = Arc<DefaultKeyedRateLimiter<PaymentId>>;

pub(crate) fn router(service: &Service) -> Router {
    let budgets = Budgets::new(DefaultKeyedRateLimiter::keyed(Quota::per_minute(
        MAX_CALLBACKS_PER_MINUTE,
    )));
    Router::new()
        .route(CALLBACK_PATH, get(receive).post(receive))
        .route(
            &format!("{CALLBACK_PATH}/{{merchant}}"),
            get(receive).post(receive),
        )
        .with_state((service.clone(), budgets))
}

async fn receive(
    State((service, budgets)): State<(Service, Budgets)>,
    name: Result<Option<Path<String>>, PathRejection>,
    request: Request,
) -> Result<(), Problem> {
    // A merchant that does not exist answers as one that takes no callbacks.
    let off = || Problem::new(StatusCode::NOT_FOUND, "not_found", "callbacks are off");
    let name = name.map_err(|_| off())?;
    let name = name.as_ref().map_or(service.name(), |Path(name)| name);
    let merchant = service.listed_merchant(name).await?.ok_or_else(off)?;
    let account = merchant.settings.gateway.as_ref();
    let account = account.filter(|account| account.callback_modes() > 0);
    let (account, payments) = account.zip(merchant.payments().ok()).ok_or_else(off)?;
    let (head, body) = request.into_parts();
    let callback = Callback::from_request(&Request::from_parts(head, read_body(body).await?))
        .map_err(refuse)?;
    let Ok(Some(verifier)) = account.callback_verifier(payments.now()) else {
        return Err(Problem::new(
            StatusCode::BAD_REQUEST,
            "invalid_callback",
            "every callback secret has expired",
        ));
    };
    verifier.check(&callback).map_err(refuse)?;

    // Limited only after the lookup, so that no forged or unknown callback spends a real one's budget.
    let payment = payments.get_by_order_id(callback.order_id()).await?;
    if budgets.len() > REMEMBERED_PAYMENTS {
        budgets.retain_recent();
    }
    if budgets.check_key(&payment.id).is_err() {
        let detail = format!(
            "a payment takes {MAX_CALLBACKS_PER_MINUTE} callbacks a minute (MAX_CALLBACKS_PER_MINUTE)"
        );
        return Err(Problem::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too_many_callbacks",
            detail,
        ));
    }
    Ok(payments.wake(&payment.id, callback.order_id()).await?)
}

fn refuse(rejection: Rejection) -> Problem {
    Problem::new(StatusCode::BAD_REQUEST, "invalid_callback", rejection)
}
