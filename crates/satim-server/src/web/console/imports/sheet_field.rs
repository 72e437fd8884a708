//! The form that carries a sheet. It is read up to its file, so that its CSRF token is checked
//! before any of the file is stored.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use multer::{Constraints, Field, Multipart, SizeLimit};
use satim_billing::limits::MAX_SHEET_BYTES;
use tokio::time::timeout;

use crate::web::console::failure::Failure;

const FILE: &str = "sheet";
/// A statement's form has one for each of its columns.
const MAX_TEXT_FIELDS: usize = 24;
const MAX_TEXT_BYTES: u64 = 1024;
/// The sheet, and the rest of the form around it.
const MAX_FORM_BYTES: u64 = MAX_SHEET_BYTES as u64 + 16 * 1024;
/// The file begins in the body's first packets.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(in crate::web::console) struct SheetField {
    unread: Arc<Mutex<Option<Field<'static>>>>,
    /// By the length that the request announces.
    pub is_too_large: bool,
}

impl SheetField {
    /// Gives the texts that come before the file, and the file.
    pub(in crate::web::console) async fn reach(
        body: Body,
        boundary: String,
    ) -> Result<(HashMap<String, String>, Self), Failure> {
        let is_too_large = body.size_hint().lower() > MAX_FORM_BYTES;
        // The file's own limit has a better message, so this one leaves it room.
        let sizes = SizeLimit::new()
            .whole_stream(2 * MAX_FORM_BYTES)
            .per_field(MAX_TEXT_BYTES)
            .for_field(FILE, u64::MAX);
        let limits = Constraints::new().size_limit(sizes);
        let mut form = Multipart::with_constraints(body.into_data_stream(), boundary, limits);
        let mut texts = HashMap::new();
        let file = timeout(PATIENCE, async {
            while let Some(field) = form.next_field().await? {
                let name = field.name().unwrap_or_default().to_owned();
                if name == FILE {
                    return Ok(Some(field));
                } else if field.index() >= MAX_TEXT_FIELDS {
                    break;
                }
                texts.insert(name, field.text().await?);
            }
            Ok::<_, multer::Error>(None)
        });
        let file = file.await.ok().and_then(Result::ok);
        let unread = Arc::new(Mutex::new(file.ok_or(Failure::UnreadableForm)?));
        Ok((
            texts,
            Self {
                unread,
                is_too_large,
            },
        ))
    }

    pub(in crate::web::console) fn take(&self) -> Option<Field<'static>> {
        let unread = self.unread.lock();
        unread.unwrap_or_else(PoisonError::into_inner).take()
    }
}
