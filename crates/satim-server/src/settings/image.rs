//! Logos, read whole with the settings.

use std::fs::File;
use std::io::Read;

use bytes::Bytes;
use serde::Deserialize;

use super::FilePath;

const MAX_IMAGE_BYTES: u64 = 512 * 1024;
const PNG: MediaType = "image/png";

/// Named, because serde would try to borrow a field that is spelled `&str`.
type MediaType = &'static str;

/// An image that browsers can show. Its content tells its type, whatever the file is called.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "FilePath")]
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

impl TryFrom<FilePath> for Image {
    type Error = String;

    fn try_from(FilePath(path): FilePath) -> Result<Self, String> {
        let name = path.display();
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MAX_IMAGE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        if bytes.len() as u64 > MAX_IMAGE_BYTES {
            return Err(format!(
                "{name} is larger than {MAX_IMAGE_BYTES} bytes (MAX_IMAGE_BYTES)"
            ));
        }
        let media_type = media_type(&bytes)
            .ok_or_else(|| format!("{name} is not a PNG, JPEG, WebP, GIF or SVG image"))?;
        Ok(Self {
            media_type,
            bytes: bytes.into(),
        })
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
        _ => is_svg().then_some("image/svg+xml"),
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
