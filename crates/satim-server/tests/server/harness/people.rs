//! Stored operators, made as a person makes one: by an invitation.

use super::{Agency, Folder, Reply, Server, text};
use crate::console::PASSWORD;
use crate::console::tab::{Tab, field};

impl Folder {
    /// Runs `operators invite`, and gives the page of its link. An administrator has no merchant.
    pub(crate) async fn invite(&self, email: &str, role: &str, merchant: Option<&str>) -> String {
        let mut arguments = vec!["--json", "operators", "invite", email, "--role", role];
        arguments.extend(merchant.into_iter().flat_map(|name| ["--merchant", name]));
        page_of(text(&self.run(&arguments).await.json(), "url"))
    }
}

impl Agency {
    /// Logged in as `ROLE@MERCHANT.example.dz`. For an administrator, `merchant` only names the address.
    pub(crate) async fn tab(&self, role: &str, merchant: &str) -> Tab {
        let email = format!("{role}@{merchant}.example.dz");
        let merchant = (role != "administrator").then_some(merchant);
        Tab::joined(
            &self.server,
            &self.folder.invite(&email, role, merchant).await,
        )
        .await
    }
}

impl Tab {
    /// Logged in to a new account, whose password is [`PASSWORD`].
    pub(crate) async fn joined(server: &Server, invitation: &str) -> Self {
        let tab = Self::new(server);
        let reply = tab.choose_password(invitation, PASSWORD).await;
        assert_eq!(reply.status, 303, "{}", reply.text());
        tab
    }

    /// Fills in the page of an invitation, or of a link that resets a password.
    pub(crate) async fn choose_password(&self, link: &str, password: &str) -> Reply {
        self.fill_in(link, &[("new", password), ("again", password)])
            .await
    }

    /// Opens a page, and sends these fields to it with its form's token.
    pub(crate) async fn fill_in(&self, page: &str, fields: &[(&str, &str)]) -> Reply {
        let html = self.page(page).await;
        let csrf = field(html.split_once("<main").unwrap().1, "csrf");
        self.post(page, &[fields, &[("csrf", &csrf)]].concat())
            .await
    }
}

/// The page that the first invitation or reset link in this text leads to.
#[track_caller]
pub(crate) fn page_of(text: &str) -> String {
    let start = ["/console/join/", "/console/reset/"]
        .iter()
        .find_map(|it| text.find(it));
    let rest = &text[start.unwrap_or_else(|| panic!("no link in {text}")) + "/console".len()..];
    rest.split(|c: char| c != '/' && !c.is_ascii_alphanumeric())
        .next()
        .unwrap()
        .into()
}
