//! The bank's statements and the exports of SATIM's console, matched with the journal.
//!
//! [`reading`] turns a file into rows, and [`matching`] says which movements each row stands for.
//! Neither has a database. The other files store what they give, and never write to a payment (K3).

mod deciding;
mod importing;
mod loading;
mod matching;
pub(crate) mod reading;
mod removing;
mod report;
mod row;
mod settling;
mod store;

use satim_inbox::Database;

pub(crate) use self::deciding::{Decision, Offer};
pub(crate) use self::matching::MAX_COMMISSION_PERCENT;
pub(crate) use self::report::{Line, Statement, Summary};
pub(crate) use self::row::{Centimes, Reason, Source, State};
use super::{Merchant, Service};

/// One merchant's statements.
#[derive(Clone)]
pub(crate) struct Statements {
    service: Service,
    database: Database,
}

impl Service {
    pub(crate) fn statements(&self, merchant: &Merchant) -> anyhow::Result<Statements> {
        merchant.payments()?;
        Ok(Statements {
            service: self.clone(),
            database: merchant.database.clone(),
        })
    }
}

impl Statements {
    async fn change<'a>(&'a self, actor: &'a str) -> anyhow::Result<super::Change<'a>> {
        let merchant = self.database.scope().app();
        self.service.change_merchant(merchant, actor).await
    }
}
