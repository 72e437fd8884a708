//! The shop's look: its colour in the style sheet, and its logos.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use super::{Site, Storefront};
use crate::service::Merchant;
use crate::settings::{Color, Image};
use crate::web::page;

const STYLE: &str = concat!(
    include_str!("../../../templates/checkout/style.css"),
    include_str!("../../../templates/checkout/permanent.css"),
);

pub(super) fn style_sheet(brand: Color) -> String {
    let text = if is_light(brand) { "#000" } else { "#fff" };
    page::inline(&format!(
        ":root {{ --brand: {brand}; --on-brand: {text}; }}\n{STYLE}"
    ))
}

/// Whether black text contrasts better than white. The better one always passes WCAG's 4.5:1.
fn is_light(color: Color) -> bool {
    let [red, green, blue] = color.rgb().map(|channel| match f32::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179
}

/// An image, served under the hash of its content so that browsers can keep it.
pub(super) struct Logo {
    pub url: String,
    name: String,
    image: Image,
}

impl Logo {
    pub(super) fn new(root: &str, merchant: &Merchant, image: &Image) -> Self {
        let mut name = hex::encode(&Sha256::digest(&image.bytes)[..8]);
        if !merchant.is_home {
            name = format!("{name}-{}", merchant.name());
        }
        Self {
            url: format!("{root}/logos/{name}"),
            name,
            image: image.clone(),
        }
    }
}

/// `GET /pay/logos/{name}`
pub(super) async fn logo(
    State(site): State<Site>,
    name: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
) -> Response {
    let name = name.map(|Path(name)| name).unwrap_or_default();
    let owner = name
        .split_once('-')
        .map_or(site.service.name(), |(_, owner)| owner);
    let merchant = site.service.listed_merchant(owner).await.ok().flatten();
    let storefront = merchant.and_then(|it| Storefront::of(&it).ok());
    let logos = (storefront.iter()).flat_map(|it| [&it.shop_logo, &it.card_logo, &it.support_logo]);
    let Some(logo) = logos.flatten().find(|logo| logo.name == name) else {
        return super::not_found(State(site), headers).await;
    };
    let headers = [
        (header::CONTENT_TYPE, logo.image.media_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        // An SVG may style itself, and must run nothing if it is opened on its own.
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
        ),
    ];
    (headers, logo.image.bytes.clone()).into_response()
}
