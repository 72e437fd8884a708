//! What an agency changes while payments are under way. An instance learns of it only later.

use satim_inbox::{SigningSecret, Webhook};

use super::merchants::Settings;
use super::story::Story;

const ENDPOINTS: [&str; 2] = ["orders", "accounts"];

impl Story {
    /// Gives the settings to change, and keeps the present ones for an instance that lags.
    fn edit(&mut self) -> &mut Settings {
        self.earlier = self.settings.clone();
        &mut self.settings[self.turn]
    }

    pub(super) fn new_terminal(&mut self) -> String {
        self.edit().replace_login();
        let login = self.settings[self.turn].login.clone();
        self.shop.gateway.add_login(login.clone());
        format!("new orders are to use {}", login.username)
    }

    /// Until an instance follows, its password is wrong.
    pub(super) fn new_password(&mut self) -> String {
        let password = format!("password-{}", self.log.len());
        let is_of_a_former = self.pick(&[true, false, false]);
        let Settings { login, former, .. } = self.edit();
        let login = former
            .last_mut()
            .filter(|_| is_of_a_former)
            .unwrap_or(login);
        login.password = password;
        let login = login.clone();
        let changed = self
            .shop
            .gateway
            .set_password(&login.username, &login.password);
        changed.unwrap();
        format!("{} has a new password", login.username)
    }

    pub(super) async fn suspend(&mut self, is_suspended: bool) -> String {
        self.edit().is_suspended = is_suspended;
        self.follow().await;
        format!("the merchant is suspended: {is_suspended}")
    }

    pub(super) async fn follow(&mut self) -> String {
        if self.whole_view() != self.settings {
            self.serve_as_set().await;
        }
        "the instance has the latest settings".into()
    }

    pub(super) async fn lag(&mut self) -> String {
        self.serve(self.database.clone(), self.earlier.clone())
            .await;
        "an instance that has missed the last change takes over".into()
    }

    /// Adds an endpoint, or removes it if it is there. Nothing is ever delivered.
    pub(super) async fn toggle_endpoint(&mut self) -> String {
        self.judge_deliveries().await;
        let (app, name) = (self.view().app, self.pick(&ENDPOINTS));
        let mut tx = self.shop.outbox.database().begin().await.unwrap();
        let is_added = self.deliveries.endpoints.insert((app, name));
        if is_added {
            let secret = SigningSecret::new("whsec_c2F0aW0tc2ltdWxhdGlvbi1zZWNyZXQtMDE=");
            let webhook = Webhook::new(name, "https://shop.invalid/events", [secret]);
            tx.store_webhook(&webhook.unwrap()).await.unwrap();
        } else {
            self.deliveries.endpoints.remove(&(app, name));
            assert!(tx.remove_webhook(name, "agency").await.unwrap());
        }
        tx.commit().await.unwrap();
        self.reach("endpoint removed", !is_added);
        format!("the endpoint {name} is stored: {is_added}")
    }
}
