//! Every route, tried without what it needs. The routes are read from the source, so a new one is
//! tried too.

use serde_json::Value;
use testkit::{TestDatabase, eventually};

use super::tab::{Tab, assert_says, html};
use super::{FULL, READ_ONLY, dead_letters, give_up_quickly, held, open, paid_late};
use crate::harness::Shop;

const OPEN_TO_ANYBODY: [&str; 2] = ["/login", "/language/fr"];
/// These need no role, or a higher one than `full`. The tests of `people` try them.
const ABOUT_PEOPLE: [&str; 8] = [
    "/login/",
    "/join/",
    "/forgot",
    "/reset/",
    "/account",
    "/switch",
    "/people",
    "/operators",
];

/// A shop in which each route has something to act on, and the requests that would do it.
struct Walk {
    shop: Shop,
    payments: Vec<String>,
    pages: Vec<String>,
    forms: Vec<String>,
}

/// Fit for any of the forms.
const FIELDS: [(&str, &str); 5] = [
    ("amount", "100"),
    ("seen", "0"),
    ("reference", "by-hand"),
    ("resolution", "refund"),
    ("webhook", "shop"),
];

impl Walk {
    async fn prepare(database: &TestDatabase) -> Self {
        let (mut shop, _) = open(database).await;
        give_up_quickly(&mut shop).await;
        shop.webhook.answer(500);
        let ((paid, _), (hold, _), unpaid) = (
            shop.paid("paid").await,
            held(&shop, "held").await,
            shop.create("open").await,
        );
        let (late, _, review) = paid_late(&shop, "late").await;
        let job = dead_letters(&shop, 4).await.remove(0);

        let (mut pages, mut forms) = (Vec::new(), Vec::new());
        let source = include_str!("../../../src/web/console/routes.rs");
        for route in source.split(".route(").skip(1) {
            let [_, pattern, handlers] = route.splitn(3, '"').collect::<Vec<_>>()[..] else {
                panic!("{route}")
            };
            let subjects = [
                ("deliveries", &job),
                ("capture", &hold),
                ("cancel", &unpaid),
                ("reviews", &late),
                ("", &paid),
            ];
            let (_, id) = subjects
                .into_iter()
                .find(|(word, _)| pattern.contains(word))
                .unwrap();
            let page = pattern
                .strip_prefix("/console")
                .unwrap()
                .replace("{id}", id)
                .replace("{review}", &review);
            let page = page
                .replace("{code}", "fr")
                .replace("{*unknown}", "nothing");
            assert!(
                handlers.contains("get(") || handlers.contains("post("),
                "{pattern}"
            );
            if !OPEN_TO_ANYBODY.contains(&&*page)
                && !ABOUT_PEOPLE.iter().any(|it| page.starts_with(it))
            {
                pages.extend(handlers.contains("get(").then(|| page.clone()));
                forms.extend(handlers.contains("post(").then_some(page));
            }
        }
        assert!(
            pages.len() >= 14 && forms.len() >= 10,
            "{pages:?} {forms:?}"
        );
        Self {
            shop,
            payments: vec![paid, hold, unpaid, late],
            pages,
            forms,
        }
    }

    /// All that a form could change.
    async fn state(&self) -> [Value; 2] {
        let (payments, jobs) = (
            self.shop.server.get("/v1/payments").await,
            self.shop.server.get("/v1/jobs?kind=webhook:").await,
        );
        [payments.json(200), jobs.json(200)]
    }

    fn changing_forms(&self) -> impl Iterator<Item = &String> {
        self.forms.iter().filter(|form| *form != "/logout")
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_route_is_open_without_its_credential_and_read_only_changes_nothing() {
    let database = TestDatabase::sqlite();
    let walk = Walk::prepare(&database).await;
    let server = &walk.shop.server;
    let (stranger, reader, full) = (
        Tab::new(server),
        Tab::of(server, READ_ONLY).await,
        Tab::of(server, FULL).await,
    );
    let before = walk.state().await;

    for page in &walk.pages {
        for reply in [
            stranger.get(page).await,
            server.get(&format!("/console{page}")).await,
        ] {
            assert!(
                reply.header("location").starts_with("/console/login") && reply.body.is_empty(),
                "{page}"
            );
        }
    }
    let (own_token, other_token) = (full.csrf_token().await, reader.csrf_token().await);
    for form in &walk.forms {
        let reply = stranger
            .post(form, &[&FIELDS[..], &[("csrf", &own_token)]].concat())
            .await;
        let login = stranger.follow(reply).await;
        assert_says(&login, r#"id="login""#);
        assert_eq!(
            login.contains("nothing was sent"),
            form != "/logout",
            "{form}"
        );
        for token in [None, Some(""), Some(&other_token)] {
            let fields: Vec<_> = FIELDS
                .into_iter()
                .chain(token.map(|token| ("csrf", token)))
                .collect();
            assert_says(
                &html(&full.post(form, &fields).await, 403),
                "from another login",
            );
        }
    }
    for form in walk.changing_forms() {
        assert_says(
            &html(&reader.submit(form, &FIELDS).await, 403),
            "not change anything",
        );
    }
    for page in &walk.pages {
        let expected = if page == "/nothing" { 404 } else { 200 };
        let with_fields = format!("{page}?amount=100&seen=0&resolution=refund&csrf={own_token}");
        assert_eq!(full.get(&with_fields).await.status, expected, "{page}");
        let reply = reader.get(page).await;
        assert_eq!(
            reply.status,
            if walk.forms.contains(page) {
                403
            } else {
                expected
            },
            "{page}"
        );
        assert!(
            reply
                .header("content-security-policy")
                .starts_with("default-src 'none'"),
            "{page}"
        );
        assert_eq!(reply.header("cache-control"), "no-store", "{page}");
    }
    for id in &walk.payments {
        let page = reader.page(&format!("/payments/{id}")).await;
        assert!(
            walk.changing_forms()
                .all(|form| !page.contains(&format!("/console{form}\""))),
            "{page}"
        );
    }
    assert_eq!(walk.state().await, before);

    // The requests were sound: with the credential, each is carried out.
    for form in walk.changing_forms() {
        assert_eq!(full.submit(form, &FIELDS).await.status, 303, "{form}");
    }
    eventually("three operations", || async {
        let [payments, _] = walk.state().await;
        let operations = payments["data"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["operations"].as_array().unwrap());
        operations
            .filter(|operation| operation["status"] == "succeeded")
            .count()
            == 3
    })
    .await;
}

#[tokio::test]
async fn no_route_of_the_api_is_open_without_its_key_even_to_an_operator() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let document = shop.server.get("/openapi.json").await.json(200);
    let paths = document["paths"].as_object().unwrap();
    assert!(paths.len() > 10);
    for (path, methods) in paths {
        let page = format!("/..{}", path.replace("{id}", "x"));
        for method in methods.as_object().unwrap().keys() {
            let reply = tab.ask(method.to_uppercase().parse().unwrap(), &page).await;
            assert_eq!(reply.status, 401, "{method} {path}");
        }
    }
    assert_eq!(tab.get("/../metrics").await.status, 401);
}

#[tokio::test]
async fn a_request_that_makes_no_sense_gets_a_page_that_says_so() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let id = shop.create("open").await;
    let missing = [
        "/payments/x",
        "/payments/%00",
        "/deliveries/job_999",
        "/deliveries/x",
        "/language/de",
    ]
    .map(String::from);
    for page in missing.into_iter().chain([
        format!("/payments/{id}/receipt"),
        format!("/payments/{id}/reviews/x"),
    ]) {
        assert_says(&html(&tab.get(&page).await, 404), "Page not found");
    }
    for page in ["/payments?cursor=x", "/export?from=x"] {
        assert_says(&html(&tab.get(page).await, 400), "unreadable");
    }
    assert_eq!(
        tab.submit(&format!("/payments/{id}/refund"), &[("seen", "0")])
            .await
            .status,
        400
    );
    assert_eq!(
        tab.submit(
            "/link",
            &[("amount", "100"), ("days", &i64::MAX.to_string())]
        )
        .await
        .status,
        400
    );
    assert_eq!(
        tab.submit("/deliveries/test", &[("webhook", "other")])
            .await
            .status,
        404
    );
}

#[tokio::test]
async fn a_button_that_is_pressed_after_the_session_ended_leads_back_to_a_page() {
    let database = TestDatabase::sqlite();
    let walk = Walk::prepare(&database).await;
    let stranger = Tab::new(&walk.shop.server);
    let operator = Tab::of(&walk.shop.server, FULL).await;
    for form in &walk.forms {
        let refusal = stranger.post(form, &[]).await;
        let (_, query) = refusal
            .header("location")
            .split_once('?')
            .unwrap_or_default();
        let mut fields = url::form_urlencoded::parse(query.as_bytes());
        let next = fields
            .find(|(name, _)| name == "next")
            .unwrap_or_default()
            .1;
        assert!(
            operator.get(&next).await.status < 400,
            "{form} leads to {next}"
        );
    }
}
