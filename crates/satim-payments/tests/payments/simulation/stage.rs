//! The databases on which stories are played one after another. Keeping them open, with their
//! tables and compiled statements, is most of what makes a seed cheap.

use satim_inbox::{Database, Engine};
use satim_simulator::Simulator;
use testkit::TestDatabase;

use super::wire::Wire;
use crate::shop::scope;

pub(super) struct Stage {
    pub live: Database,
    /// Where a restore keeps the database that it replaces.
    pub replaced: Database,
    _places: [TestDatabase; 2],
}

impl Stage {
    pub(super) async fn on(engine: Engine) -> Self {
        let open = async || {
            let place = match engine {
                Engine::Sqlite => TestDatabase::sqlite(),
                _ => TestDatabase::postgres().await,
            };
            let database = Database::open(place.url(), scope()).await.unwrap();
            // Opening the payments makes their tables.
            let wire = Wire::to(&Simulator::builder().without_socket());
            wire.serve(database.clone()).await;
            (place, database)
        };
        let ((first, live), (second, replaced)) = (open().await, open().await);
        Self {
            live,
            replaced,
            _places: [first, second],
        }
    }
}
