//! Which migrations a database has had. Finding that out changes nothing.

use satim_inbox::{Database, Migration, Result, Transaction};

/// Each crate's table of versions, in the order in which a start migrates them.
const PARTS: [(&str, &[Migration]); 4] = [
    ("inbox_migrations", satim_inbox::MIGRATIONS),
    ("server_migrations", super::tables::MIGRATIONS),
    ("pay_migrations", satim_payments::MIGRATIONS),
    ("billing_migrations", satim_billing::MIGRATIONS),
];

/// The version of each part.
pub(crate) struct Format([usize; PARTS.len()]);

impl Format {
    /// Fails if a newer release wrote the database.
    pub(crate) async fn of(database: &Database) -> Result<Self> {
        let mut versions = [0; PARTS.len()];
        for (version, (table, migrations)) in versions.iter_mut().zip(PARTS) {
            *version = database.version_of(table, migrations).await?;
        }
        Ok(Self(versions))
    }

    /// It has none of our tables.
    pub(crate) fn is_blank(&self) -> bool {
        self.0.iter().all(|version| *version == 0)
    }

    pub(crate) fn is_current(&self) -> bool {
        self.parts().all(|(_, had, all)| had == all.len())
    }

    /// A migration would change tables that an earlier release made, and may still be using.
    pub(crate) fn is_earlier(&self) -> bool {
        self.parts()
            .any(|(_, had, all)| (1..all.len()).contains(&had))
    }

    /// Makes the tables of this format in a database that has none.
    pub(super) async fn create(&self, tx: &mut Transaction) -> Result<()> {
        for (table, had, all) in self.parts().filter(|(_, had, _)| *had > 0) {
            tx.migrate(table, &all[..had]).await?;
        }
        Ok(())
    }

    fn parts(&self) -> impl Iterator<Item = (&'static str, usize, &'static [Migration])> {
        (PARTS.into_iter().zip(self.0)).map(|((table, all), had)| (table, had, all))
    }
}

/// Whether a table has the prefix of one of our crates.
pub(super) fn is_ours(table: &str) -> bool {
    let prefix = |(versions, _): &(&'static str, _)| versions.trim_end_matches("migrations");
    PARTS.iter().any(|part| table.starts_with(prefix(part)))
}
