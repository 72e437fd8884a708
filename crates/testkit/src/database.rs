use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use url::Url;

const SERVER_VARIABLE: &str = "SATIM_TEST_POSTGRES";

/// Makes each test a module of two: `sqlite`, and `postgres`, which is ignored by default.
///
/// ```
/// testkit::on_both_engines!(
///     async fn a_database_has_a_location(database: &testkit::TestDatabase) {
///         assert!(!database.url().is_empty());
///     }
/// );
/// ```
///
/// Call it with parentheses: rustfmt leaves what is between braces alone.
/// Attributes apply to both tests, so `#[ignore = "needs Node.js"]` works as usual.
#[macro_export]
macro_rules! on_both_engines {
    ($($(#[$attribute:meta])* async fn $name:ident($($parameter:tt)*) $body:block)*) => {$(
        async fn $name($($parameter)*) $body

        mod $name {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            $(#[$attribute])*
            async fn sqlite() {
                super::$name(&$crate::TestDatabase::sqlite()).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[allow(unused_attributes)]
            #[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
            $(#[$attribute])*
            async fn postgres() {
                super::$name(&$crate::TestDatabase::postgres().await).await;
            }
        }
    )*};
}

/// An empty database that is removed on drop.
#[derive(Debug)]
pub struct TestDatabase {
    url: String,
    home: Home,
}

#[derive(Debug)]
enum Home {
    Directory { _removed_on_drop: TempDir },
    Server { url: String, name: String },
}

impl TestDatabase {
    /// The path of a SQLite file that does not exist yet.
    pub fn sqlite() -> Self {
        let directory = TempDir::new().expect("a temporary directory");
        Self {
            url: directory.path().join("test.db").display().to_string(),
            home: Home::Directory {
                _removed_on_drop: directory,
            },
        }
    }

    /// A new database on the server that `SATIM_TEST_POSTGRES` names.
    pub async fn postgres() -> Self {
        let server = std::env::var(SERVER_VARIABLE)
            .unwrap_or_else(|_| panic!("set {SERVER_VARIABLE} to a postgres:// URL"));
        let name = format!("satim_test_{:016x}", rand::random::<u64>());
        run(&server, format!("CREATE DATABASE {name}"))
            .await
            .expect("a new database");
        let mut url = Url::parse(&server).expect("a postgres:// URL");
        url.set_path(&name);
        Self {
            url: url.into(),
            home: Home::Server { url: server, name },
        }
    }

    /// The SQLite path or the `postgres://` URL.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether this is a PostgreSQL database.
    pub fn is_postgres(&self) -> bool {
        matches!(self.home, Home::Server { .. })
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let Home::Server { url, name } = &self.home else {
            return;
        };
        let removal = run(url, format!("DROP DATABASE {name} WITH (FORCE)"));
        // A runtime cannot be blocked on from inside another, hence the thread.
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let runtime = tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build();
                if let Err(error) = runtime.expect("a runtime").block_on(removal) {
                    eprintln!("database {name} was left behind: {error}");
                }
            });
        });
    }
}

async fn run(server: &str, statement: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(server).await?;
    sqlx::query(AssertSqlSafe(statement))
        .execute(&mut connection)
        .await?;
    connection.close().await
}
