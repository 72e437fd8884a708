//! A form with files. It may be longer than any other body, so it is read only for an owner.

use std::collections::HashMap;

use axum::body::{Body, HttpBody};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use multer::{Constraints, Multipart, SizeLimit};

use super::failure::Failure;
use crate::settings::MAX_IMAGE_BYTES;
use crate::web::http::{Entry, Gate};

/// Far more than three logos, so that a photograph chosen by mistake refuses only its own field.
pub(super) const MAX_UPLOAD_BYTES: u64 = 8 * 1024 * 1024;
const MAX_UPLOAD_FIELDS: usize = 512;
const PAGES: [&str; 2] = ["/console/settings", "/console/merchants/new"];

pub(super) struct Files {
    /// One that is too large is cut short, and is still too large.
    by_field: HashMap<String, Vec<u8>>,
    _while_in_memory: Entry,
}

impl Files {
    pub(super) fn get(&self, field: &str) -> Option<&[u8]> {
        let file = self.by_field.get(field).filter(|it| !it.is_empty());
        file.map(Vec::as_slice)
    }
}

/// None unless this is a form with files, sent to a page that has one.
pub(super) fn boundary(request: &Parts) -> Option<String> {
    let content_type = request.headers.get(CONTENT_TYPE)?.to_str().ok()?;
    let boundary = multer::parse_boundary(content_type).ok();
    boundary.filter(|_| PAGES.contains(&request.uri.path()))
}

/// Gives its texts, and its files.
pub(super) async fn read(
    body: Body,
    boundary: String,
    gate: &Gate,
) -> Result<(HashMap<String, String>, Files), Failure> {
    if body.size_hint().lower() > MAX_UPLOAD_BYTES {
        return Err(Failure::TooLarge);
    }
    let mut files = Files {
        by_field: HashMap::new(),
        _while_in_memory: gate.enter().await.ok_or(Failure::Unavailable)?,
    };
    let limit = Constraints::new().size_limit(SizeLimit::new().whole_stream(MAX_UPLOAD_BYTES));
    let mut form = Multipart::with_constraints(body.into_data_stream(), boundary, limit);
    let mut texts = HashMap::new();
    while let Some(field) = form.next_field().await.map_err(refusal)? {
        if field.index() >= MAX_UPLOAD_FIELDS {
            return Err(Failure::UnreadableForm);
        }
        let name = field.name().unwrap_or_default().to_owned();
        if field.file_name().is_some() {
            let mut bytes = field.bytes().await.map_err(refusal)?;
            bytes.truncate(MAX_IMAGE_BYTES as usize + 1);
            files.by_field.insert(name, bytes.to_vec());
        } else {
            texts.insert(name, field.text().await.map_err(refusal)?);
        }
    }
    Ok((texts, files))
}

fn refusal(error: multer::Error) -> Failure {
    match error {
        multer::Error::StreamSizeExceeded { .. } => Failure::TooLarge,
        _ => Failure::UnreadableForm,
    }
}
