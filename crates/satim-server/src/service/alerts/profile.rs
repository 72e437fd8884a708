//! What a round needs of a merchant's settings. It is read once for each revision, so a trouble
//! that lasts costs no query.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use jiff::Timestamp;

use super::trouble::Extent;
use crate::service::checks::{EXPIRY_NOTICE, Expiry, expiries};
use crate::service::{Service, webhooks};

/// For a merchant that could not be opened.
const RETRY_AFTER: Duration = Duration::from_secs(30);

pub(super) struct Profile {
    pub revision: i64,
    pub recipients: Vec<String>,
    pub has_gateway: bool,
    expiries: Vec<Expiry>,
}

/// By name, each with when it was read and for which revision.
#[derive(Default)]
pub(super) struct Profiles(HashMap<String, (Option<Arc<Profile>>, Instant, i64)>);

impl Profiles {
    pub(super) fn has_just_failed(&self, name: &str) -> bool {
        let known = self.0.get(name);
        known.is_some_and(|(profile, at, _)| profile.is_none() && at.elapsed() < RETRY_AFTER)
    }

    /// None if this service does not serve it, or has just failed to open it.
    pub(super) async fn of(
        &mut self,
        service: &Service,
        name: &str,
    ) -> anyhow::Result<Option<Arc<Profile>>> {
        let revision = match service.listing().get(name) {
            Some(record) => record.revision,
            None if name == service.name() => 0,
            None => return Ok(None),
        };
        if let Some((profile, read_at, read_for)) = self.0.get(name)
            && *read_for == revision
            && (profile.is_some() || read_at.elapsed() < RETRY_AFTER)
        {
            return Ok(profile.clone());
        }
        let read = Profile::read(service, name).await.map(Arc::new);
        let profile = read.as_ref().ok().cloned();
        let revision = profile.as_ref().map_or(revision, |it| it.revision);
        (self.0).insert(name.into(), (profile, Instant::now(), revision));
        read.map(Some)
    }
}

impl Profile {
    async fn read(service: &Service, name: &str) -> anyhow::Result<Self> {
        let merchant = service.listed_merchant(name).await?;
        let merchant = merchant.context("it has just been removed")?;
        let stored = webhooks::list(&service.vault, (&merchant.database).into()).await?;
        let stored = Vec::from_iter(stored.iter().flat_map(|it| it.document.settings()));
        let settings = &merchant.settings;
        Ok(Self {
            revision: merchant.revision,
            recipients: settings.alerts.to.iter().map(ToString::to_string).collect(),
            has_gateway: merchant.gateway.is_some(),
            expiries: expiries(settings, &stored),
        })
    }

    /// When its first secret will have to be told of.
    pub(super) fn first_notice(&self) -> Option<Timestamp> {
        self.expiries.iter().map(notice_of).min()
    }

    /// Those that have expired or soon will, with these named keys, the earliest first.
    pub(super) fn expiring(&self, keys: &[Expiry], now: Timestamp) -> Vec<Expiry> {
        let near = self.expiries.iter().filter(|it| notice_of(it) <= now);
        let mut all = Vec::from_iter(near.chain(keys).cloned());
        all.sort_by_key(|it| it.at);
        all
    }
}

fn notice_of(expiry: &Expiry) -> Timestamp {
    (expiry.at.checked_sub(EXPIRY_NOTICE)).unwrap_or(Timestamp::MIN)
}

/// Each secret is news twice: when its end is near, and when it has come.
pub(super) fn extent_of(expiring: &[Expiry], now: Timestamp) -> Option<Extent> {
    let stage = |it: &Expiry| if it.at <= now { it.at } else { notice_of(it) };
    Some(Extent {
        count: expiring.len() as u64,
        newest: Some(expiring.iter().map(stage).max()?),
    })
}
