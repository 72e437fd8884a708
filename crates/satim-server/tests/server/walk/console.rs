//! The rows that need a session.

use reqwest::Method;
use testkit::{TestDatabase, eventually};
use url::form_urlencoded;

use super::scene::{ADMINISTRATOR, Ids, Merchant, Role, Scene};
use super::table::{ROWS, Row, Who};
use crate::console::tab::{Tab, assert_says, field, html};
use crate::harness::Reply;

const OURS: &str = "/m/ours";

/// A tab, and the token of its forms.
struct Visitor {
    tab: Tab,
    csrf: String,
}

struct Walk {
    scene: Scene,
    /// At our merchant, the lowest first.
    roles: Vec<(Role, Visitor)>,
    /// The owner of the other merchant.
    outsider: Visitor,
}

/// Each row, and the least role that it needs. Anybody who is logged in has that of a reader.
fn rows() -> impl Iterator<Item = (&'static Row, Role)> {
    ROWS.iter().filter_map(|row| match row.1 {
        Who::Role(least) => Some((row, least)),
        Who::Operator => Some((row, Role::ReadOnly)),
        _ => None,
    })
}

async fn ask(tab: &Tab, csrf: Option<&str>, merchant: &str, row: &Row, ids: &Ids) -> Reply {
    let [path, mut fields] = ids.fill(row);
    let page = path.replacen("/console", merchant, 1);
    fields.extend(csrf.map(|token| format!("&csrf={token}")));
    if row.method() == Method::GET {
        return tab.get(&format!("{page}?{fields}")).await;
    }
    let fields = Vec::from_iter(fields.split('&').filter_map(|it| it.split_once('=')));
    tab.post(&page, &fields).await
}

impl Visitor {
    async fn new(tab: Tab) -> Self {
        let csrf = tab.csrf_token().await;
        Self { tab, csrf }
    }

    async fn ask(&self, merchant: &str, row: &Row, ids: &Ids) -> Reply {
        ask(&self.tab, Some(&self.csrf), merchant, row, ids).await
    }
}

impl Walk {
    async fn prepare(database: &TestDatabase) -> Self {
        let mut scene = Scene::prepare(database).await;
        let Scene {
            shop,
            tables,
            home,
            ours,
            theirs,
        } = &mut scene;
        let id_in = async |table: &str, email: &str| -> String {
            let query = tables.query(format!("SELECT id FROM {table} WHERE email = $1"));
            query.bind(email).one().await.unwrap().get("id").unwrap()
        };
        let invite = async |who: &str, role, merchant: &Merchant| {
            let email = format!("{who}-of-{}@example.dz", merchant.name);
            (
                shop.folder.invite(&email, role, Some(merchant.name)).await,
                email,
            )
        };
        let join = async |role, merchant: &mut Merchant| {
            let (link, email) = invite(role, role, merchant).await;
            let visitor = Visitor::new(Tab::joined(&shop.server, &link).await).await;
            let id = id_in("server_operators", &email).await;
            merchant.ids.0.entry("person").or_insert(id);
            visitor
        };
        let administrator = Visitor::new(Tab::of(&shop.server, ADMINISTRATOR).await).await;
        let rotation = format!("{OURS}/webhooks/{}/rotate", ours.ids.0["webhook"]);
        (ours.ids.0).insert(
            "version",
            field(&administrator.tab.page(&rotation).await, "version"),
        );
        let roles = vec![
            (Role::ReadOnly, join("read-only", ours).await),
            (Role::Full, join("full", ours).await),
            (Role::Owner, join("owner", ours).await),
            (Role::Administrator, administrator),
        ];
        let (outsider, _) = (join("owner", theirs).await, join("full", home).await);
        for merchant in [home, ours, theirs] {
            for name in ["invitation", "spare_invitation"] {
                let (_, email) = invite(name, "full", merchant).await;
                let id = id_in("server_operator_links", &email).await;
                merchant.ids.0.insert(name, id);
            }
        }
        Self {
            scene,
            roles,
            outsider,
        }
    }

    fn visitor(&self, role: Role) -> &Visitor {
        &self.roles[role as usize].1
    }

    async fn refuse_a_stranger(&self, row: &Row, allowed: &Visitor) {
        let Scene { shop, ours, .. } = &self.scene;
        let page = ours.ids.fill(row)[0].replacen("/console", &format!("/console{OURS}"), 1);
        let with_a_key = Reply::to(ours.api.request(row.method(), &page)).await;
        let stranger = Tab::new(&shop.server);
        let refusal = ask(&stranger, Some(&allowed.csrf), OURS, row, &ours.ids).await;
        for reply in [&with_a_key, &refusal] {
            let is_to_login = reply
                .header("location")
                .starts_with(&format!("/console{OURS}/login"));
            assert!(is_to_login && reply.body.is_empty(), "{}", row.0);
        }
        if row.method() == Method::GET {
            return;
        }
        // Whoever pressed a button is told that it did nothing, and is then led back to a page.
        let (_, query) = refusal
            .header("location")
            .split_once('?')
            .unwrap_or_default();
        let next = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "next");
        let next = format!("{OURS}{}", next.unwrap_or_default().1);
        assert!(
            allowed.tab.get(&next).await.status < 400,
            "{} leads to {next}",
            row.0
        );
        let is_told = stranger.follow(refusal).await.contains("nothing was sent");
        assert_eq!(is_told, !row.0.ends_with("/logout"), "{}", row.0);
        for token in [None, Some(""), Some(&*self.outsider.csrf)] {
            let reply = ask(&allowed.tab, token, OURS, row, &ours.ids).await;
            assert_says(&html(&reply, 403), "from another login");
        }
    }

    async fn refuse_lower_roles_and_outsiders(&self, row: &Row, least: Role) {
        let Scene { home, ours, .. } = &self.scene;
        for (role, visitor) in self.roles.iter().filter(|(role, _)| *role < least) {
            let reply = visitor.ask(OURS, row, &ours.ids).await;
            assert_eq!(reply.status, 403, "{} as {role:?}", row.0);
            assert!(!reply.text().contains("from another login"), "{}", row.0);
        }
        let real = self.outsider.ask(OURS, row, &ours.ids).await;
        let unknown = self.outsider.ask("/m/nobody", row, &ours.ids).await;
        let unknown = html(&unknown, 404).replace("/m/nobody", OURS);
        assert_eq!(html(&real, 404), unknown, "{}", row.0);
        let at_home = self
            .visitor(Role::Owner)
            .ask("/m/shop", row, &home.ids)
            .await;
        assert_eq!(at_home.status, 404, "{}", row.0);
    }

    /// Even for an administrator, who has a role at both merchants.
    async fn refuse_foreign_ids(&self, row: &Row, least: Role) {
        let others = self.scene.others().into_iter();
        for [foreign, unknown] in others.flat_map(|it| self.scene.ours.ids.swapped(row, &it.ids)) {
            for visitor in [self.visitor(least), self.visitor(Role::Administrator)] {
                let reply = visitor.ask(OURS, row, &foreign).await;
                assert_eq!(reply.status, 404, "{}", row.0);
                // The page's own address is in its links.
                let swaps = foreign.0.values().zip(unknown.0.values());
                let swaps = swaps.filter(|(from, to)| from != to);
                let page = swaps.fold(html(&reply, 404), |page, (from, to)| page.replace(from, to));
                assert_eq!(
                    page,
                    html(&visitor.ask(OURS, row, &unknown).await, 404),
                    "{}",
                    row.0
                );
            }
        }
    }

    async fn allow(&self, row: &Row, least: Role) {
        let Scene {
            ours, theirs, home, ..
        } = &self.scene;
        let reply = self.visitor(least).ask(OURS, row, &ours.ids).await;
        html(&reply, row.3);
        let led_to = reply.headers.get("location").map(|it| it.to_str().unwrap());
        let is_to_login = led_to.is_some_and(|it| it.contains("/login"));
        assert!(!is_to_login || row.0.ends_with("/logout"), "{}", row.0);
        assert!(
            reply
                .header("content-security-policy")
                .starts_with("default-src 'none'"),
            "{}",
            row.0
        );
        assert_eq!(reply.header("cache-control"), "no-store", "{}", row.0);
        if least < Role::Administrator {
            theirs.assert_absent_from(&reply, row);
            home.assert_absent_from(&reply, row);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn m2_a_person_reaches_only_their_own_merchant_and_only_within_their_role() {
    let database = TestDatabase::sqlite();
    let walk = Walk::prepare(&database).await;
    let (scene, ids) = (&walk.scene, &walk.scene.ours.ids);
    let before = scene.state().await;
    for (row, least) in rows() {
        eprintln!("{}", row.0);
        walk.refuse_a_stranger(row, walk.visitor(least)).await;
        if row.1 != Who::Operator {
            walk.refuse_lower_roles_and_outsiders(row, least).await;
        }
        if least < Role::Administrator {
            walk.refuse_foreign_ids(row, least).await;
        }
        // No page changes anything, even with a form's fields and its token.
        if row.method() == Method::GET {
            walk.allow(row, least).await;
        }
    }
    let (reader, administrator) = (
        walk.visitor(Role::ReadOnly),
        walk.visitor(Role::Administrator),
    );
    for row in ROWS.iter().filter(|row| matches!(row.1, Who::Key(_))) {
        let page = format!("/..{}", ids.fill(row)[0]);
        let reply = administrator.tab.ask(row.method(), &page).await;
        assert_eq!(reply.status, 401, "a session opens {}", row.0);
    }
    for payment in ["paid", "held", "open", "late"] {
        let page = reader
            .tab
            .page(&format!("{OURS}/payments/{}", ids.0[payment]))
            .await;
        for (row, _) in rows().filter(|(_, least)| *least > Role::ReadOnly) {
            let address = ids.fill(row)[0].replacen("/console", OURS, 1);
            assert!(
                !page.contains(&format!("{address}\"")),
                "a reader is offered {}",
                row.0
            );
        }
    }
    assert_eq!(scene.state().await, before);

    // The requests were sound: with the least role, each is carried out.
    let before = scene.state_of(&scene.others()).await;
    for (row, least) in rows().filter(|(row, _)| row.method() != Method::GET) {
        eprintln!("{}", row.0);
        walk.allow(row, least).await;
    }
    eventually("two refunds and a capture", || async {
        let payments = scene.ours.api.get("/v1/payments").await.json(200);
        let payments = payments["data"].as_array().unwrap().iter();
        let operations = payments.flat_map(|it| it["operations"].as_array().unwrap());
        operations.filter(|it| it["status"] == "succeeded").count() == 3
    })
    .await;
    assert_eq!(scene.state_of(&scene.others()).await, before);
}
