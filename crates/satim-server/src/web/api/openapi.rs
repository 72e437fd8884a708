//! The OpenAPI document: what the routes say of themselves, and what they all share.

use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{MethodRouter, get};
use satim_payments::{EventType, PaymentEvent};
use utoipa::openapi::path::{Operation, OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{
    Content, HttpMethod, OpenApi, PathItem, Paths, PathsBuilder, Ref, Required, Response,
    ResponseBuilder,
};
use utoipa::{OpenApi as _, PartialSchema};

use super::{Door, generators, schemas};
use crate::web::http::Problem;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "satim", version = "1", description = "Card payments for Algeria, through the SATIM gateway. \
        Later releases may add fields, routes, event types and values of enums: ignore those that you do not know."),
    components(schemas(Problem, PaymentEvent, schemas::JobState)),
    security(("api_key" = [])),
)]
struct Frame;

const EVERY_ROUTES_ERRORS: [(&str, &str); 6] = [
    ("401", "No valid API key"),
    (
        "403",
        "The key lacks the scope that the route's `security` names",
    ),
    ("404", "There is no such thing"),
    ("422", "A bad or unknown field: see `field`"),
    (
        "429",
        "The merchant asks too much at once. Send the same request again after `Retry-After` seconds",
    ),
    (
        "503",
        "The database or the gateway is down, or lost orders are being looked for. Send the same request again after `Retry-After` seconds",
    ),
];
const WRITE_ERRORS: [(&str, &str); 3] = [
    ("400", "Malformed JSON, or a missing idempotency key"),
    ("409", "The present state forbids it: see `code`"),
    ("413", "The body is over 1 MiB"),
];
const SIGNATURE_HEADERS: [(&str, &str); 3] = [
    ("webhook-id", "The event's id"),
    (
        "webhook-timestamp",
        "When this try was signed, in Unix seconds",
    ),
    (
        "webhook-signature",
        "One Standard Webhooks signature for each unexpired secret",
    ),
];

pub(super) fn route(routes: OpenApi) -> anyhow::Result<MethodRouter<Door>> {
    let json = Bytes::from(document(routes).to_pretty_json()?);
    Ok(get(async move || {
        ([(CONTENT_TYPE, "application/json")], json.clone())
    }))
}

fn document(routes: OpenApi) -> OpenApi {
    let mut document = Frame::openapi().merge_from(routes);
    for path in document.paths.paths.values_mut() {
        if let Some(get) = &mut path.get {
            add_errors(get, &EVERY_ROUTES_ERRORS);
        }
        for write in [&mut path.post, &mut path.patch, &mut path.delete]
            .into_iter()
            .flatten()
        {
            add_errors(write, &EVERY_ROUTES_ERRORS);
            add_errors(write, &WRITE_ERRORS);
        }
    }
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("api_key", bearer);
    generators::spell_out(components);
    document.webhooks = Some(webhooks());
    document
}

fn add_errors(operation: &mut Operation, errors: &[(&str, &str)]) {
    for (status, description) in errors {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new()
            .description(*description)
            .content("application/problem+json", problem);
        // A route may describe one of them itself.
        let known = operation.responses.responses.entry((*status).into());
        known.or_insert(response.into());
    }
}

fn webhooks() -> Paths {
    let body = RequestBodyBuilder::new()
        .content(
            "application/json",
            Content::new(Some(Ref::from_schema_name("PaymentEvent"))),
        )
        .required(Some(Required::True));
    let headers = SIGNATURE_HEADERS.map(|(name, description)| {
        ParameterBuilder::new()
            .name(name)
            .parameter_in(ParameterIn::Header)
            .required(Required::True)
            .description(Some(description))
            .schema(Some(String::schema()))
            .build()
    });
    let delivery = OperationBuilder::new()
        .tag("Events")
        .securities(Some([]))
        .parameters(Some(headers))
        .request_body(Some(body.build()))
        .response(
            "2XX",
            Response::new(
                "The shop has stored the event. After any other answer, it is sent again",
            ),
        )
        .build();
    let add = |paths: PathsBuilder, kind: &EventType| {
        paths.path(
            kind.as_str(),
            PathItem::new(HttpMethod::Post, delivery.clone()),
        )
    };
    EventType::ALL.iter().fold(PathsBuilder::new(), add).build()
}
