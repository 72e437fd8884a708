use std::collections::BTreeMap;
use std::sync::Mutex;

use cookie::Cookie;
use reqwest::{Client, Method, RequestBuilder};

use super::PASSWORD;
use crate::harness::{Reply, Server};

/// A browser that asks for English and keeps its cookies. Pages are named from `/console` on.
pub(crate) struct Tab {
    http: Client,
    origin: String,
    cookies: Mutex<BTreeMap<String, String>>,
    /// What a proxy says of its address.
    pub address: String,
}

impl Tab {
    pub(crate) fn new(server: &Server) -> Self {
        Self {
            http: server.http.clone(),
            origin: server.url.clone(),
            cookies: Mutex::default(),
            address: "192.0.2.1".into(),
        }
    }

    /// Logged in under this name.
    pub(crate) async fn of(server: &Server, name: &str) -> Self {
        Self::of_with(server, name, PASSWORD).await
    }

    pub(crate) async fn of_with(server: &Server, name: &str, password: &str) -> Self {
        let tab = Self::new(server);
        assert_eq!(tab.log_in(name, password).await.status, 303);
        tab
    }

    /// With a copy of its cookies as they are now.
    pub(crate) fn on(&self, server: &Server) -> Self {
        Self {
            cookies: self.cookies.lock().unwrap().clone().into(),
            ..Self::new(server)
        }
    }

    pub(crate) async fn log_in(&self, name: &str, password: &str) -> Reply {
        let csrf = field(&self.page("/login").await, "csrf");
        self.post(
            "/login",
            &[("csrf", &csrf), ("name", name), ("password", password)],
        )
        .await
    }

    pub(crate) async fn is_logged_in(&self) -> bool {
        match self.get("/account").await.status {
            200 => true,
            303 => false,
            other => panic!("the account's page answered {other}"),
        }
    }

    pub(crate) async fn get(&self, page: &str) -> Reply {
        self.ask(Method::GET, page).await
    }

    pub(crate) async fn ask(&self, method: Method, page: &str) -> Reply {
        self.send(self.request(method, page)).await
    }

    /// The HTML of a page that must be served.
    pub(crate) async fn page(&self, page: &str) -> String {
        html(&self.get(page).await, 200)
    }

    /// Sends these fields and no other.
    pub(crate) async fn post(&self, page: &str, fields: &[(&str, &str)]) -> Reply {
        self.send(self.request(Method::POST, page).form(fields))
            .await
    }

    /// Sends these fields as one of the session's own forms.
    pub(crate) async fn submit(&self, page: &str, fields: &[(&str, &str)]) -> Reply {
        let csrf = self.csrf_token().await;
        self.post(page, &[fields, &[("csrf", &csrf)]].concat())
            .await
    }

    /// Sends these fields and files, and no other, as a form with a file chooser does.
    pub(crate) async fn upload(
        &self,
        page: &str,
        fields: &[(&str, &str)],
        files: &[(&str, &[u8])],
    ) -> Reply {
        let texts = fields
            .iter()
            .map(|(name, text)| (name, "", text.as_bytes()));
        let files = (files.iter()).map(|(name, file)| (name, r#"; filename="chosen""#, *file));
        let mut body = Vec::new();
        for (name, file, content) in texts.chain(files) {
            let head =
                format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n");
            body.extend([head.as_bytes(), content, b"\r\n"].concat());
        }
        body.extend(b"--cut--\r\n");
        let request = self.request(Method::POST, page).body(body);
        self.send(request.header("content-type", "multipart/form-data; boundary=cut"))
            .await
    }

    /// Sends the hidden fields of a page's own form, as its button does.
    pub(crate) async fn confirm(&self, html: &str) -> Reply {
        let (_, main) = html.split_once("<main").unwrap();
        let (_, form) = main
            .split_once(r#"method="post" action="/console"#)
            .unwrap();
        let fields: Vec<_> = (form.split(r#"type="hidden" name=""#).skip(1))
            .map(|input| input.split('"').collect::<Vec<_>>())
            .map(|parts| (parts[0], parts[2]))
            .collect();
        self.post(form.split('"').next().unwrap(), &fields).await
    }

    pub(crate) async fn csrf_token(&self) -> String {
        field(&self.page("/account").await, "csrf")
    }

    /// The page that a redirect leads to.
    pub(crate) async fn follow(&self, reply: Reply) -> String {
        assert_eq!(reply.status, 303, "{}", reply.text());
        self.page(reply.header("location").strip_prefix("/console").unwrap())
            .await
    }

    fn request(&self, method: Method, page: &str) -> RequestBuilder {
        let cookies: Vec<_> = self
            .cookies
            .lock()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        (self
            .http
            .request(method, format!("{}/console{page}", self.origin)))
        .header("accept-language", "en")
        .header("x-forwarded-for", &self.address)
        .header("cookie", cookies.join("; "))
    }

    async fn send(&self, request: RequestBuilder) -> Reply {
        let reply = Reply::to(request).await;
        for line in reply.headers.get_all("set-cookie") {
            let cookie = Cookie::parse(line.to_str().unwrap()).unwrap();
            self.cookies
                .lock()
                .unwrap()
                .insert(cookie.name().into(), cookie.value().into());
        }
        reply
    }
}

/// The HTML of a reply that must have this status, without its style sheet.
#[track_caller]
pub(crate) fn html(reply: &Reply, status: u16) -> String {
    let whole = reply.text();
    let body = whole
        .split_once("<body>")
        .map_or(&*whole, |(_, body)| body)
        .replace('\u{a0}', " ");
    assert_eq!(reply.status, status, "{body}");
    assert!(!body.contains("console-"), "a text is missing: {body}");
    body
}

/// The value of a form's field.
#[track_caller]
pub(crate) fn field(html: &str, name: &str) -> String {
    let (_, rest) = html
        .split_once(&format!(r#"name="{name}" value=""#))
        .unwrap_or_else(|| panic!("no {name} in {html}"));
    rest.split('"').next().unwrap().into()
}

/// The page to which the first link after this mark leads.
#[track_caller]
pub(crate) fn link<'a>(html: &'a str, mark: &str) -> &'a str {
    assert_says(html, mark);
    let (_, rest) = html.split_once(mark).unwrap();
    let (_, address) = rest.split_once(r#"href="/console"#).unwrap();
    address.split('"').next().unwrap()
}

#[track_caller]
pub(crate) fn assert_says(html: &str, text: &str) {
    assert!(html.contains(text), "no {text:?} in {html}");
}
