//! The console's cookies. No script can read them, and no other page is sent them.

use axum::http::HeaderMap;
use axum::http::header::{COOKIE, HeaderName, SET_COOKIE};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use crate::web::console::Console;

pub(in crate::web::console) struct Kind {
    name: &'static str,
    /// None ends with the browser.
    lifetime: Option<Duration>,
}

pub(in crate::web::console) const SESSION: Kind = Kind {
    name: "satim_session",
    lifetime: None,
};
/// Ties the login form to a browser that has no session yet.
pub(super) const LOGIN: Kind = Kind {
    name: "satim_login",
    lifetime: None,
};
/// A login whose password was right, and which waits for its code.
pub(super) const CODE: Kind = Kind {
    name: "satim_code",
    lifetime: None,
};
pub(in crate::web::console) const LANGUAGE: Kind = Kind {
    name: "satim_language",
    lifetime: Some(Duration::days(365)),
};

type Header = [(HeaderName, String); 1];

impl Kind {
    pub(in crate::web::console) fn read(&self, headers: &HeaderMap) -> Option<String> {
        // Another application on this host may have set a cookie that is not ASCII.
        let lines = headers
            .get_all(COOKIE)
            .iter()
            .map(|line| String::from_utf8_lossy(line.as_bytes()));
        let ours = lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .find(|cookie| cookie.name() == self.name)?;
        let is_plain = !ours.value().is_empty()
            && ours
                .value()
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric());
        is_plain.then(|| ours.value().into())
    }

    pub(in crate::web::console) fn set(&self, console: &Console, value: &str) -> Header {
        let mut cookie = Cookie::build((self.name, value))
            .path(&*console.root)
            .http_only(true)
            .secure(console.is_https)
            .same_site(SameSite::Lax)
            .build();
        cookie.set_max_age(self.lifetime);
        [(SET_COOKIE, cookie.to_string())]
    }

    pub(super) fn remove(&self, console: &Console) -> Header {
        Self {
            name: self.name,
            lifetime: Some(Duration::ZERO),
        }
        .set(console, "")
    }
}
