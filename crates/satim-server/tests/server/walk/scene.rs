//! A service whose three merchants each have something for every route to act on.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use testkit::TestDatabase;

use super::table::Row;
use crate::console::{PASSWORD, dead_letters, held, operator, paid_late, quick_hash};
use crate::harness::{Api, ENCRYPTION_KEY, Reply, SCOPES, Shop, WEBHOOK_SECRET, open_tables, text};

pub(super) const ADMINISTRATOR: &str = "direction";
/// The names that stand for the same thing at every merchant, or for the caller's own.
const NOT_IDS: [&str; 6] = [
    "language", "merchant", "nothing", "password", "receiver", "version",
];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Role {
    ReadOnly,
    Full,
    Owner,
    Administrator,
}

/// What the rows' `{name}`s stand for at one merchant.
#[derive(Clone)]
pub(super) struct Ids(pub BTreeMap<&'static str, String>);

pub(super) struct Merchant {
    pub name: &'static str,
    /// With a key that has every scope.
    pub api: Api,
    pub ids: Ids,
}

pub(super) struct Scene {
    pub shop: Shop,
    pub home: Merchant,
    /// The merchant that the walk is made at.
    pub ours: Merchant,
    pub theirs: Merchant,
    pub tables: satim_inbox::Database,
}

impl Ids {
    /// The row's path and its input.
    pub(super) fn fill(&self, row: &Row) -> [String; 2] {
        [row.path(), row.2].map(|text| {
            let fill =
                |text: String, (name, id): (_, &String)| text.replace(&format!("{{{name}}}"), id);
            self.0.iter().fold(text.to_owned(), fill)
        })
    }

    fn own(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let all = self.0.iter().map(|(name, id)| (*name, id));
        all.filter(|(name, _)| !NOT_IDS.contains(name))
    }

    /// These ids with some of `other`'s in their place, and the same with ids that do not exist.
    /// It swaps each that the row uses, and then all of them.
    pub(super) fn swapped(&self, row: &Row, other: &Self) -> Vec<[Self; 2]> {
        let is_used = |name: &str| [row.0, row.2].concat().contains(&format!("{{{name}}}"));
        let used = Vec::from_iter(other.own().filter(|(name, _)| is_used(name)));
        let choices = used
            .chunks(1)
            .chain(Some(&used[..]).filter(|it| it.len() > 1));
        let swap = |choice: &[(&'static str, &String)], change: fn(&str) -> String| {
            let mut ids = self.clone();
            (ids.0).extend(choice.iter().map(|(name, id)| (*name, change(id))));
            ids
        };
        choices
            .map(|it| [swap(it, str::to_owned), swap(it, unknown_like)])
            .collect()
    }
}

/// An id of the same form, which nothing has.
pub(super) fn unknown_like(id: &str) -> String {
    match id.starts_with("job_") {
        true => "job_999999".into(),
        false => format!("{}000000", &id[..id.len() - 6]),
    }
}

impl Merchant {
    async fn fill(shop: &mut Shop, name: &'static str) -> Self {
        let (key_id, _) = shop.folder.new_key(name, &["read"]).await;
        if name != "shop" {
            (_, shop.server.key) = shop.folder.new_key(name, &SCOPES).await;
        }
        let shop = &*shop;
        let reference = |what: &str| format!("{what}-of-{name}");
        let references = ["paid", "held", "released", "late", "open"].map(reference);
        let ((paid, order), (held, _), (released, _), (late, _, review), open) = tokio::join!(
            shop.paid(&references[0]),
            held(shop, &references[1]),
            held(shop, &references[2]),
            paid_late(shop, &references[3]),
            shop.create(&references[4]),
        );
        let buyer = json!({ "name": reference("customer") });
        let bought =
            json!({ "reference": reference("bought"), "amount": "100", "customer": buyer });
        let bought = shop.create_with(bought).await;
        let link = async |id| {
            let payment = shop.payment(id).await;
            text(&payment, "checkout_url")
                .rsplit('/')
                .next()
                .unwrap()
                .to_owned()
        };
        let request = json!({ "url": shop.webhook.url(), "events": ["webhook.test"] });
        let webhook = shop.server.post("/v1/webhooks", request).await.json(201);
        let request = json!({ "title": reference("link"), "amount": "1500" });
        let permanent = shop.server.post("/v1/links", request).await.json(201);
        let sheet = format!("reference,amount\n{},100", reference("imported"));
        let import = crate::imports::imported(&shop.server, &sheet).await;
        let administrator = crate::console::tab::Tab::of(&shop.server, ADMINISTRATOR).await;
        let sheet = sheet.replace("imported", "uploaded");
        let upload = crate::imports::upload(&administrator, &format!("/m/{name}"), &sheet).await;
        let statement = format!(
            "date,order_number,amount\n2025-01-05,{},100",
            reference("row")
        );
        let statement =
            crate::statements::upload(&administrator, &format!("/m/{name}"), &[], &statement).await;
        let statement = administrator.follow(statement).await;
        let row = Vec::from_iter(crate::console::tab::link(&statement, r#"id="rows""#).rsplit('/'));
        // `{bill}` stays open. The rows that close a bill use `{series}`.
        let bill = async |what: &str, repeat: Option<&str>| {
            let customer = json!({ "email": format!("{}@example.dz", reference(what)) });
            let request = json!({ "reference": reference(what), "amount": "100", "customer": customer, "repeat": repeat });
            shop.server.post("/v1/bills", request).await.json(201)
        };
        let (single, series) = (
            bill("bill", None).await,
            bill("series", Some("monthly")).await,
        );
        let token = |it| text(it, "url").rsplit('/').next().unwrap().to_owned();
        let ids = [
            ("link", text(&permanent, "id").into()),
            ("link_token", token(&permanent)),
            ("bill", text(&single, "id").into()),
            ("bill_token", token(&single)),
            ("series", text(&series, "id").into()),
            ("import", text(&import, "id").into()),
            ("upload", upload.rsplit('/').next().unwrap().into()),
            ("row", row[0].into()),
            ("statement", row[2].into()),
            ("open_link", link(&open).await),
            ("paid_link", link(&paid).await),
            ("paid", paid.clone()),
            ("open", open.clone()),
            ("order", order),
            ("bought", text(&bought, "id").into()),
            ("customer", text(&bought, "customer_id").into()),
            ("held", held),
            ("released", released),
            ("late", late),
            ("review", review),
            ("job", dead_letters(shop, 1).await.remove(0)),
            ("webhook", text(&webhook, "id").into()),
            ("key", key_id),
            ("merchant", name.into()),
            ("receiver", shop.webhook.url()),
            ("language", "en".into()),
            ("password", PASSWORD.into()),
            ("nothing", "nothing".into()),
        ];
        Self {
            name,
            api: shop.server.with_key(&shop.server.key),
            ids: Ids(ids.into()),
        }
    }

    /// Fails if the reply holds any of this merchant's ids, references or titles.
    #[track_caller]
    pub(super) fn assert_absent_from(&self, reply: &Reply, row: &Row) {
        let page = reply.text();
        let words =
            Vec::from_iter(page.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)));
        for (name, id) in self.ids.own() {
            assert!(
                !words.contains(&id.as_str()),
                "{}: the {name} of {}",
                row.0,
                self.name
            );
        }
        for mark in [
            format!("-of-{}", self.name),
            format!("Shop of {}", self.name),
        ] {
            assert!(!page.contains(&mark), "{}: {mark} in {page}", row.0);
        }
    }
}

impl Scene {
    pub(super) async fn prepare(database: &TestDatabase) -> Self {
        let everywhere = "checkout.captcha = false\ngateway.allow_unverified_callbacks = true\n";
        let administrator = operator(ADMINISTRATOR, &quick_hash(PASSWORD), "administrator");
        let settings = format!(
            "{everywhere}encryption_keys = ['{ENCRYPTION_KEY}']\nshop.name = 'Shop of shop'
             mail = {{ from = 'pay@example.dz', directory = 'mail' }}\n{administrator}"
        );
        let mut shop = Shop::open_with(database, &settings).await;
        shop.webhook.answer(500);
        let webhooks = format!(
            "webhooks = [{{ name = 'site', url = '{}', secrets = ['{WEBHOOK_SECRET}'], events = ['payment.paid'], retry_schedule = ['10ms'] }}]",
            shop.webhook.url()
        );
        shop.folder.set(&webhooks);
        shop.restart().await;
        for name in ["ours", "theirs"] {
            let ran = (shop.folder)
                .apply(name, &shop.gateway, &[everywhere, &webhooks].concat())
                .await;
            assert_eq!(ran.code, 0, "{ran:?}");
        }
        Self {
            home: Merchant::fill(&mut shop, "shop").await,
            ours: Merchant::fill(&mut shop, "ours").await,
            theirs: Merchant::fill(&mut shop, "theirs").await,
            tables: open_tables(database.url()).await,
            shop,
        }
    }

    pub(super) fn others(&self) -> [&Merchant; 2] {
        [&self.home, &self.theirs]
    }

    /// All that a request could change of these merchants. The audit log stands for their keys,
    /// settings and people.
    pub(super) async fn state_of(&self, merchants: &[&Merchant]) -> Vec<Value> {
        let mut state = Vec::new();
        for Merchant { name, api, .. } in merchants {
            for list in [
                "account",
                "payments",
                "customers",
                "links",
                "bills",
                "events",
                "jobs?kind=webhook:",
                "webhooks",
            ] {
                state.push(api.get(&format!("/v1/{list}")).await.json(200));
            }
            let sql = "SELECT COUNT(*) AS changes FROM server_audit WHERE merchant = $1";
            let row = self.tables.query(sql).bind(*name).one().await.unwrap();
            state.push(row.get::<u64>("changes").unwrap().into());
        }
        state
    }

    pub(super) async fn state(&self) -> Vec<Value> {
        self.state_of(&[&self.home, &self.ours, &self.theirs]).await
    }
}
