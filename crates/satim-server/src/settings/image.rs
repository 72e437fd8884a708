//! Logos, read whole with the settings.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use serde::Deserialize;

use super::file;
use crate::text::embedded::data_url;

pub(crate) const MAX_IMAGE_BYTES: u64 = 512 * 1024;
/// A small file can hold a huge picture. At this size, decoding one takes 16 MiB.
pub(crate) const MAX_MERCHANT_LOGO_SIDE: usize = 2048;
const SVG: MediaType = "image/svg+xml";
const PNG: MediaType = "image/png";

/// Named, because serde would try to borrow a field that is spelled `&str`.
type MediaType = &'static str;

/// An image that browsers can show. Its content tells its type, whatever the file is called.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Image {
    pub media_type: MediaType,
    pub bytes: Bytes,
}

/// The shop's logo, which receipts show too.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Image")]
pub(crate) struct ShopLogo {
    pub image: Image,
    /// Or why receipts go without it.
    pub for_receipts: Result<satim_receipt::Logo, String>,
}

impl TryFrom<String> for Image {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if file::is_a_merchants() {
            Self::from_a_merchant(&text)
        } else {
            Self::read(&file::resolve(text))
        }
    }
}

impl Image {
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let name = path.display();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_IMAGE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        Self::from_bytes(bytes).map_err(|cause| format!("{name} {cause}"))
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_IMAGE_BYTES {
            return Err(format!(
                "is larger than {MAX_IMAGE_BYTES} bytes (MAX_IMAGE_BYTES)"
            ));
        }
        Ok(Self {
            media_type: media_type(&bytes).ok_or("is not a PNG, JPEG, WebP, GIF or SVG image")?,
            bytes: bytes.into(),
        })
    }

    /// How a stored merchant's settings hold it.
    pub(crate) fn data_url(&self) -> String {
        data_url(self.media_type, &self.bytes)
    }

    pub(crate) fn from_a_merchant(data_url: &str) -> Result<Self, String> {
        let content = data_url.strip_prefix("data:");
        let content = content.and_then(|rest| Some(rest.split_once(";base64,")?.1));
        let bytes = content.and_then(|content| BASE64_STANDARD.decode(content.trim()).ok());
        let image = Self::from_bytes(bytes.ok_or("must be the image itself, as a data: URL")?)?;
        if image.media_type == SVG {
            return Err("is an SVG image, which can hold a script: save it as a PNG".into());
        }
        let size = imagesize::blob_size(&image.bytes).or(Err("is a damaged image"))?;
        if size.width.max(size.height) > MAX_MERCHANT_LOGO_SIDE {
            return Err(format!(
                "is more than {MAX_MERCHANT_LOGO_SIDE} pixels wide or high (MAX_MERCHANT_LOGO_SIDE)"
            ));
        }
        Ok(image)
    }
}

fn media_type(bytes: &[u8]) -> Option<MediaType> {
    let is_svg = || {
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        // Without its namespace, a browser draws nothing.
        text.trim_start().starts_with('<')
            && text.contains("<svg")
            && text.contains("http://www.w3.org/2000/svg")
    };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(PNG),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Some("image/webp"),
        _ => is_svg().then_some(SVG),
    }
}

impl TryFrom<Image> for ShopLogo {
    type Error = satim_receipt::Error;

    fn try_from(image: Image) -> Result<Self, Self::Error> {
        let for_receipts = match satim_receipt::Logo::from_image(&image.bytes) {
            Err(error) if image.media_type == PNG => return Err(error),
            // A browser may still show it, and settings that once started must still start.
            read => read.map_err(|error| error.to_string()),
        };
        Ok(Self {
            image,
            for_receipts,
        })
    }
}
