use satim_simulator::{PASSWORD, Simulator, TERMINAL_ID, USERNAME};
use testkit::TestDatabase;

use super::{Folder, Ran, Server};

pub(crate) const ENCRYPTION_KEY: &str = "c2F0aW0tdGVzdC1lbmNyeXB0aW9uLWtleS0wMDAwMDE=";

/// A server with no gateway of its own, to which a test adds merchants.
pub(crate) struct Agency {
    pub server: Server,
    pub gateway: Simulator,
    pub folder: Folder,
}

impl Agency {
    /// `settings` is TOML, laid over the usual settings.
    pub(crate) async fn open_with(database: &TestDatabase, settings: &str) -> Self {
        let folder = Folder::new(database).with_encryption_key().with(settings);
        Self {
            server: folder.serve().await,
            gateway: Simulator::start().await.expect("a simulator"),
            folder,
        }
    }

    pub(crate) async fn open(database: &TestDatabase) -> Self {
        Self::open_with(database, "").await
    }

    /// Adds or updates a merchant. The server finds a new one at once, and follows an update
    /// within a second or two. `more` is TOML, laid over the merchant's usual file.
    pub(crate) async fn add(&self, name: &str, more: &str) {
        let ran = self.folder.apply(name, &self.gateway, more).await;
        assert_eq!(ran.code, 0, "{ran:?}");
    }
}

impl Folder {
    pub(crate) fn with_encryption_key(self) -> Self {
        self.with(&format!("encryption_keys = ['{ENCRYPTION_KEY}']"))
    }

    /// Runs `merchants apply` on a file for this simulator, with `more` laid over it.
    pub(crate) async fn apply(&self, name: &str, gateway: &Simulator, more: &str) -> Ran {
        let usual = format!(
            r#"shop.name = "Shop of {name}"
               [gateway]
               base_url = "{}"
               username = "{USERNAME}"
               password = "{PASSWORD}"
               terminal_id = "{TERMINAL_ID}"
               poll_interval = "250ms""#,
            gateway.base_url()
        );
        let mut document = usual.parse().expect("TOML");
        super::folder::merge(&mut document, more.parse().expect("TOML"));
        let file = format!("{name}.merchant.toml");
        self.write(&file, document.to_string());
        self.run(&["--json", "merchants", "apply", name, &file])
            .await
    }
}
