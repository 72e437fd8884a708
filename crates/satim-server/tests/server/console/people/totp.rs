use jiff::Timestamp;
use testkit::{TestDatabase, on_both_engines};
use totp_rs::{Builder, Secret, Totp};

use super::{ACCOUNTS, OTHER_PASSWORD, accounts, agency, audit_log, column, id_of, operators};
use crate::console::tab::{Tab, assert_says, html};
use crate::console::{FULL, OPERATORS, PASSWORD, operator, quick_hash};
use crate::harness::people::page_of;
use crate::harness::{Agency, Folder, Server, text};

/// A phone's app, and the recovery codes.
struct Phone {
    totp: Totp,
    enrolled_at: u64,
    recovery: Vec<String>,
}

fn shown<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page
        .split_once(&format!(r#"id="{id}" dir="ltr">"#))
        .unwrap();
    rest.split('<').next().unwrap()
}

impl Phone {
    async fn enrol(tab: &Tab) -> Self {
        let begun = tab
            .submit(
                "/account",
                &[("action", "begin-totp"), ("password", PASSWORD)],
            )
            .await;
        let key = shown(&tab.follow(begun).await, "key").to_owned();
        let wrong = tab.submit("/account/totp", &[("code", "12345")]).await;
        assert_eq!(shown(&html(&wrong, 403), "key"), key);
        let secret = Secret::try_from_base32(key.replace(' ', "")).unwrap();
        let mut phone = Self {
            totp: Builder::new()
                .with_secret(secret)
                .with_account_name("a")
                .build()
                .unwrap(),
            enrolled_at: Timestamp::now().as_second() as u64,
            recovery: Vec::new(),
        };
        let code = phone.code(0);
        let page = html(&tab.submit("/account/totp", &[("code", &code)]).await, 200);
        phone
            .recovery
            .extend(shown(&page, "codes").lines().map(String::from));
        assert_eq!(phone.recovery.len(), 10);
        let reloaded = tab.submit("/account/totp", &[("code", &code)]).await;
        assert_says(&tab.follow(reloaded).await, "Recovery codes left: 10");
        phone
    }

    /// So many steps after the one that turned it on.
    fn code(&self, steps: u64) -> String {
        self.totp
            .generate(self.enrolled_at + 30 * steps)
            .to_string()
    }
}

/// The status that the code gets, after a right password.
async fn log_in(server: &Server, name: &str, password: &str, code: &str) -> u16 {
    let tab = Tab::new(server);
    assert_eq!(
        tab.log_in(name, password).await.header("location"),
        "/console/login/code"
    );
    assert!(!tab.is_logged_in().await);
    let status = tab.fill_in("/login/code", &[("code", code)]).await.status;
    assert_eq!(tab.is_logged_in().await, status == 303);
    status
}

on_both_engines!(
    async fn each_code_works_once_however_it_is_typed(database: &TestDatabase) {
        let agency = agency(database).await;
        let (tab, earlier) = (
            accounts(&agency, "full", "books").await,
            Tab::of(&agency.server, ACCOUNTS).await,
        );
        let begin = [("action", "begin-totp"), ("password", "a wrong guess")];
        assert_eq!(tab.submit("/account", &begin).await.status, 403);
        let phone = Phone::enrol(&tab).await;
        assert!(!earlier.is_logged_in().await);

        let with = async |code: &str| log_in(&agency.server, ACCOUNTS, PASSWORD, code).await;
        assert_eq!(with(&phone.code(0)).await, 403);
        let arabic = |c: char| char::from_u32('٠' as u32 + c.to_digit(10).unwrap()).unwrap();
        let typed = String::from_iter(phone.code(1).chars().flat_map(|c| [arabic(c), ' ']));
        assert_eq!([with(&typed).await, with(&phone.code(1)).await], [303, 403]);
        let copied = phone.recovery[0].to_uppercase().replace('-', " ");
        assert_eq!(
            [with(&copied).await, with(&phone.recovery[0]).await],
            [303, 403]
        );

        let stored = column(database, "SELECT digest AS line FROM server_recovery_codes").await;
        let (log, output) = (audit_log(database).await, agency.server.process.output());
        assert!(
            log.contains("operator.totp_enabled") && log.contains("operator.recovery_code_used")
        );
        for secret in [
            phone.totp.secret().to_base32(),
            phone.recovery[1].replace('-', ""),
        ] {
            assert!(!format!("{stored}{log}{output}").contains(&secret));
        }

        let end = async |code| {
            let form = [
                ("action", "end-totp"),
                ("password", PASSWORD),
                ("code", code),
            ];
            tab.submit("/account", &form).await
        };
        assert_eq!(end("").await.status, 403);
        assert_says(
            &tab.follow(end(&phone.recovery[1]).await).await,
            "is off for this account",
        );
        assert!(Tab::of(&agency.server, ACCOUNTS).await.is_logged_in().await);
        assert!(!earlier.is_logged_in().await);
    }

    async fn an_administrator_requires_totp_of_everybody_and_removes_a_lost_one(
        database: &TestDatabase,
    ) {
        let agency = Agency::open_with(database, &OPERATORS).await;
        let (administrator, staff) = (
            agency.tab("administrator", "host").await,
            Tab::of(&agency.server, FULL).await,
        );
        let require = async |it| {
            administrator
                .submit("/operators/require-totp", &[("required", it)])
                .await
        };
        require("true").await;
        for tab in [&administrator, &staff] {
            assert_says(
                &tab.follow(tab.get("/deliveries").await).await,
                "requires two-step login",
            );
            let refused = tab.submit("/deliveries/replay", &[]).await;
            assert_eq!(refused.header("location"), "/console/account");
        }
        Phone::enrol(&administrator).await;
        let phone = Phone::enrol(&staff).await;
        assert_eq!(staff.get("/deliveries").await.status, 200);
        assert_eq!(
            log_in(&agency.server, FULL, PASSWORD, &phone.code(1)).await,
            303
        );

        let page = format!("/operators/{}", id_of(&agency.folder, FULL).await);
        assert_eq!(
            administrator
                .submit(&page, &[("action", "remove-totp")])
                .await
                .status,
            303
        );
        assert!(!staff.is_logged_in().await);
        let staff = Tab::of(&agency.server, FULL).await;
        assert_eq!(staff.get("/deliveries").await.status, 303);
        require("false").await;
        assert_eq!(staff.get("/deliveries").await.status, 200);
    }
);

#[tokio::test]
async fn guesses_are_throttled_and_a_reset_leaves_totp_on() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let phone = Phone::enrol(&accounts(&agency, "full", "books").await).await;
    for _ in 0..5 {
        assert_eq!(
            log_in(&agency.server, ACCOUNTS, PASSWORD, "no code").await,
            403
        );
    }
    let link = page_of(text(
        &operators(&agency.folder, &format!("reset {ACCOUNTS}")).await,
        "url",
    ));
    assert_eq!(
        Tab::new(&agency.server)
            .choose_password(&link, OTHER_PASSWORD)
            .await
            .status,
        303
    );
    let with = async |code| log_in(&agency.server, ACCOUNTS, OTHER_PASSWORD, code).await;
    assert_eq!(with(&phone.recovery[0]).await, 429);
    operators(&agency.folder, &format!("unlock {ACCOUNTS}")).await;
    assert_eq!(with(&phone.recovery[0]).await, 303);

    operators(&agency.folder, &format!("remove-totp {ACCOUNTS}")).await;
    assert!(
        Tab::of_with(&agency.server, ACCOUNTS, OTHER_PASSWORD)
            .await
            .is_logged_in()
            .await
    );
    assert_eq!(
        column(
            &database,
            "SELECT name AS line FROM server_secrets WHERE app = 'shop'"
        )
        .await,
        ""
    );
}

#[tokio::test]
async fn without_an_encryption_key_totp_is_neither_set_up_nor_required() {
    let database = TestDatabase::sqlite();
    let folder =
        Folder::new(&database).with(&operator(FULL, &quick_hash(PASSWORD), "administrator"));
    let server = folder.serve().await;
    let tab = Tab::of(&server, FULL).await;
    let form = [
        ("action", "begin-totp"),
        ("password", PASSWORD),
        ("required", "true"),
    ];
    for page in ["/account", "/operators/require-totp"] {
        assert_says(
            &html(&tab.submit(page, &form).await, 409),
            "encryption_keys",
        );
    }
}
