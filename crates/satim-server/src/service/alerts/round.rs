//! The rounds of one instance.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use satim_inbox::with_causes;
use tokio::time::sleep;

use super::facts::Facts;
use super::mailer;
use super::memory::Memory;
use super::profile::{Profile, Profiles, extent_of};
use super::store::Kept;
use super::trouble::{Sight, Trouble};
use crate::service::Service;

const ROUND_INTERVAL: Duration = Duration::from_secs(2);
/// A full round also looks at jobs and keys, which costs more.
const FULL_ROUND_INTERVAL: Duration = Duration::from_secs(6);
/// Merchants that are looked at only because they have changed must not hold up a review's alert.
const MAX_CHANGED_MERCHANTS: usize = 25;

struct Watch {
    service: Service,
    patience: SignedDuration,
    profiles: Profiles,
    is_full: bool,
}

impl Service {
    /// Starts the heartbeat, and then makes rounds for ever.
    pub(crate) async fn keep_watch(self) {
        self.start_heartbeat().await;
        if self.settings.mail.is_none() {
            return;
        }
        let patience = self.settings.alerts.patience;
        let mut watch = Watch {
            service: self,
            patience: patience.try_into().unwrap_or_default(),
            profiles: Profiles::default(),
            is_full: false,
        };
        let (mut full_at, mut was_failing) = (Instant::now(), false);
        loop {
            sleep(ROUND_INTERVAL.min(patience / 4)).await;
            watch.is_full = full_at <= Instant::now();
            if watch.is_full {
                full_at = Instant::now() + FULL_ROUND_INTERVAL.min(patience / 4);
            }
            let failure = watch.round().await.err();
            if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
                let cause = with_causes(error.as_ref());
                tracing::warn!(cause, "alerts cannot be looked for");
            }
            was_failing = failure.is_some();
        }
    }
}

impl Watch {
    /// One merchant's failure stops no other.
    async fn round(&mut self) -> anyhow::Result<()> {
        let service = self.service.clone();
        if service.settings.alerts.to.is_empty() && !service.listing().has_stored() {
            return Ok(());
        }
        service.database.follow_the_clock().await?;
        // Memories first: facts that are older than a memory must never overwrite it.
        let due = Kept::due(&service.database).await?;
        let mut facts = service.facts(self.patience, self.is_full).await?;
        for name in service.gateway_signs.suspects() {
            facts.entry(name).or_default();
        }
        let mut merchants = BTreeMap::from_iter(facts.keys().map(|it| (it.clone(), None)));
        let (mut changed, now) = (0, service.database.now());
        for (name, kept) in due {
            let is_urgent = name == service.name()
                || facts.contains_key(&name)
                || kept.look_at.is_some_and(|it| it <= now);
            if !is_urgent && changed == MAX_CHANGED_MERCHANTS {
                continue;
            }
            // One that cannot be opened takes no place.
            if is_urgent || !self.profiles.has_just_failed(&name) {
                changed += usize::from(!is_urgent);
                merchants.insert(name, Some(kept));
            }
        }
        let mut outcome = Ok(());
        for (name, kept) in merchants {
            let facts = facts.remove(&name).unwrap_or_default();
            let looked = self.look_at(&name, kept, &facts).await;
            outcome = outcome.and(looked.with_context(|| format!("the merchant {name:?}")));
        }
        outcome
    }

    async fn look_at(
        &mut self,
        name: &str,
        kept: Option<Kept>,
        facts: &Facts,
    ) -> anyhow::Result<()> {
        let Some(profile) = self.profiles.of(&self.service, name).await? else {
            return Ok(());
        };
        let (database, is_heard) = (
            self.service.database.for_app(name)?,
            !profile.recipients.is_empty(),
        );
        let (now, blank) = (database.now(), Memory::default());
        let sights = match is_heard {
            true => self.sights(
                name,
                &profile,
                kept.as_ref().map_or(&blank, |it| &it.memory),
                facts,
            ),
            false => Vec::new(),
        };
        let before = match kept {
            Some(kept) => kept,
            None if !sights.iter().any(|(_, it)| matches!(it, Sight::Present(_))) => return Ok(()),
            None => match Kept::read(&database).await? {
                // Another instance has just seen it too.
                kept if !kept.memory.episodes.is_empty() => return Ok(()),
                kept => kept,
            },
        };

        let mut memory = if is_heard {
            before.memory.clone()
        } else {
            blank
        };
        let bulletin = memory.look(&sights, now, self.patience);
        let mails = memory.address(&bulletin, &profile.recipients);
        let look_at = match memory.episodes.is_empty() {
            true => profile.first_notice().filter(|_| is_heard),
            false => Some(Timestamp::UNIX_EPOCH),
        };
        let mut after = Kept {
            version: before.version,
            revision: profile.revision,
            // The database keeps no nanoseconds.
            look_at: look_at.and_then(|it| Timestamp::from_second(it.as_second()).ok()),
            memory,
        };
        if after == before {
            return Ok(());
        }
        after.version += 1;

        let mut letters = Vec::new();
        for (bulletin, to) in mails {
            let letter = self
                .service
                .write_alert(name, &profile, &after.memory, &bulletin);
            letters.push((letter.await?, to));
        }
        let mut tx = database.begin().await?;
        if after.write(&mut tx).await? {
            mailer::queue(&mut tx, after.version, &letters).await?;
            tx.commit().await?;
            for (letter, _) in letters {
                tracing::info!(
                    merchant = name,
                    topics = letter.topics,
                    "an alert was written"
                );
            }
        }
        Ok(())
    }

    fn sights(
        &self,
        name: &str,
        profile: &Profile,
        memory: &Memory,
        facts: &Facts,
    ) -> Vec<(Trouble, Sight)> {
        let (service, now) = (&self.service, self.service.database.now());
        let mut sights = vec![
            (Trouble::Reviews, Sight::counted(facts.reviews)),
            (Trouble::Operations, Sight::counted(facts.operations)),
            (Trouble::Recovery, Sight::of(facts.is_recovering)),
        ];
        sights.extend(service.gateway_sights(name, profile, memory, facts.has_unreadable_orders));
        if self.is_full {
            let expiring = extent_of(&profile.expiring(&facts.keys, now), now);
            sights.extend([
                (Trouble::Webhooks, Sight::of(facts.has_failing_webhook)),
                (Trouble::Dead, Sight::counted(facts.dead)),
                (Trouble::Secrets, Sight::counted(expiring)),
            ]);
        }
        if name == service.name() {
            let is_failing = service.backups.is_failing();
            sights.push((
                Trouble::Backups,
                is_failing.map_or(Sight::Unknown, Sight::of),
            ));
        }
        sights
    }
}
