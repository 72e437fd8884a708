//! Each merchant has its own recipients, and its own language.

use jiff::{Timestamp, ToSpan};
use testkit::{TestDatabase, on_both_engines};

use super::{ACCOUNTS, QUICK, header, in_review};
use crate::checkout::mail::MailServer;
use crate::cli::{assert_says, run};
use crate::console::tab::Tab;
use crate::console::{PASSWORD, operator, quick_hash};
use crate::harness::{Folder, SCOPES, Shop, WEBHOOK_SECRET, text};

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn m2_each_merchant_hears_only_of_itself_and_its_links_open(database: &TestDatabase) {
        let folder = Folder::new(database).with_encryption_key().with(QUICK);
        let (smtp, folder) = MailServer::serving(folder, "implicit").await;
        let administrator = operator("direction", &quick_hash(PASSWORD), "administrator");
        let mut shop = Shop::open_in(folder, &administrator).await;
        let (url, soon) = (shop.webhook.url(), Timestamp::now() + 48.hours());
        for (name, more) in [
            ("books", "shop.name = 'مكتبة الأوراس'\nalerts = { to = 'books@example.dz', language = 'ar' }".into()),
            ("quiet", "alerts.to = ['quiet@example.dz']".into()),
            (
                "school",
                format!(
                    "alerts.to = ['school@example.dz']
                     webhooks = [{{ name = 'site', url = '{url}', secrets = [{{ value = '{WEBHOOK_SECRET}', expires = {soon} }}] }}]"
                ),
            ),
        ] {
            let ran = shop.folder.apply(name, &shop.gateway, &more).await;
            assert_eq!(ran.code, 0, "{ran:?}");
        }
        let (home, _) = in_review(&shop, "order-1").await;
        shop.server.key = shop.folder.new_key("books", &SCOPES).await.1;
        let (theirs, _) = in_review(&shop, "order-1").await;

        let tab = Tab::of(&shop.server, "direction").await;
        for (address, own, other) in [
            (ACCOUNTS, &home, &theirs),
            ("books@example.dz", &theirs, &home),
        ] {
            let mail = smtp.until_told(address, &["reviews"]).await;
            assert!(!mail.to_string().contains(other));
            let links = text(&mail, "plain").split_whitespace();
            let pages = Vec::from_iter(links.filter_map(|it| Some(it.split_once("/console")?.1)));
            assert_eq!(pages.len(), 2);
            for page in pages {
                assert_says(&tab.page(page).await, &[own]);
            }
        }
        let mail = &smtp.mails_to("books@example.dz")[0];
        assert_says(
            header(mail, "Subject"),
            &["مكتبة الأوراس", "مراجعات تنتظر قرارك"],
        );
        let mail = smtp.until_told("school@example.dz", &["secrets"]).await;
        assert_says(
            text(&mail, "plain"),
            &["Shop of school", "site", "expire le"],
        );

        run(&shop.folder, "alerts test --merchant quiet", 0).await;
        smtp.until_told("quiet@example.dz", &["test"]).await;
        assert_eq!(smtp.mails().len(), 4);
    }
);
