use std::io;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use futures_util::stream;

use crate::bank::api::Reply;

const OVERSIZED_KIB: usize = 2048;

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let json = |body| ([(header::CONTENT_TYPE, "application/json")], body).into_response();
        match self {
            Self::Json(status, body) => (status, Json(body)).into_response(),
            Self::Page(status) => (
                status,
                Html("<html><body><h1>Service indisponible</h1></body></html>"),
            )
                .into_response(),
            Self::Empty => json(Body::empty()),
            Self::Oversized => {
                // Well-formed and saying "success", so that only a cap on size can refuse it.
                let padding = std::iter::repeat_n(&[b' '; 1024][..], OVERSIZED_KIB);
                let chunks = padding
                    .chain([&br#"{"errorCode":"0"}"#[..]])
                    .map(Bytes::from_static);
                json(Body::from_stream(stream::iter(
                    chunks.map(Ok::<_, io::Error>),
                )))
            }
            Self::Broken => {
                let lost = io::Error::new(
                    io::ErrorKind::ConnectionReset,
                    "the simulator lost this reply",
                );
                json(Body::from_stream(stream::iter([Err::<Bytes, _>(lost)])))
            }
        }
    }
}
