//! A picture or a sound, as text that a page or a setting can hold.

use base64::prelude::{BASE64_STANDARD, Engine as _};

pub(crate) fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
