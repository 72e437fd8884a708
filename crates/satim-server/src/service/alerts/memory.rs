//! One merchant's troubles, and which of them are news. It has no clock and no I/O.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::trouble::{Extent, Sight, Trouble};

/// A count that has stood for this long has stopped rising.
const STILL_FOR: SignedDuration = SignedDuration::from_secs(3);
const LONGEST_GATHERING: SignedDuration = SignedDuration::from_secs(8);
/// Seconds from each e-mail about one kind of trouble to the next. The last one repeats.
const PAUSES: [i64; 5] = [10, 60, 300, 900, 3600];
/// The pauses start again after this long with no such e-mail.
const RESTED_AFTER: SignedDuration = SignedDuration::from_hours(2);
/// A webhook that is gone makes one more dead letter with each event.
const PAUSE_BETWEEN_DEAD_LETTERS: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memory {
    pub episodes: BTreeMap<Trouble, Episode>,
    paces: BTreeMap<Trouble, Pace>,
    /// The addresses that know of the troubles which have been told.
    informed: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Episode {
    pub since: Timestamp,
    pub extent: Extent,
    /// What people know of, less what has ended since.
    told: Option<Extent>,
    rose_at: Timestamp,
    /// When it first went beyond `told`.
    news_since: Option<Timestamp>,
    gone_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pace {
    mails: usize,
    last_at: Timestamp,
}

/// What one e-mail says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bulletin {
    pub news: Vec<Trouble>,
    pub over: Vec<Trouble>,
}

impl Bulletin {
    pub(super) fn is_empty(&self) -> bool {
        self.news.is_empty() && self.over.is_empty()
    }
}

impl Memory {
    /// Takes in a round's sights, and gives what must be told now. It then counts as told.
    pub(super) fn look(
        &mut self,
        sights: &[(Trouble, Sight)],
        now: Timestamp,
        patience: SignedDuration,
    ) -> Bulletin {
        self.follow_the_clock(now);
        let mut bulletin = Bulletin::default();
        for &(trouble, sight) in sights {
            match (sight, self.episodes.get_mut(&trouble)) {
                (Sight::Present(extent), _) => {
                    let is_news = self.see(trouble, extent, now, patience);
                    bulletin.news.extend(is_news.then_some(trouble));
                }
                (Sight::Absent, Some(episode)) => {
                    let gone_since = *episode.gone_since.get_or_insert(now);
                    if now >= gone_since + trouble.calm(patience) {
                        bulletin.over.extend(episode.told.map(|_| trouble));
                        self.episodes.remove(&trouble);
                    }
                }
                _ => {}
            }
        }
        bulletin.news.sort();
        bulletin.over.sort();
        bulletin
    }

    fn see(
        &mut self,
        trouble: Trouble,
        extent: Extent,
        now: Timestamp,
        patience: SignedDuration,
    ) -> bool {
        let episode = self.episodes.entry(trouble).or_insert(Episode {
            since: now,
            extent,
            told: None,
            rose_at: now,
            news_since: None,
            gone_since: None,
        });
        if extent.exceeds(episode.extent) {
            episode.rose_at = now;
        }
        (episode.extent, episode.gone_since) = (extent, None);
        if episode.told.is_some_and(|told| !extent.exceeds(told)) {
            (episode.told, episode.news_since) = (Some(extent), None);
            return false;
        }
        let news_since = *episode.news_since.get_or_insert(now);
        let gathered_at = (episode.rose_at + STILL_FOR).min(news_since + LONGEST_GATHERING);
        let pace = self.paces.get(&trouble).copied();
        let is_paused = pace.is_some_and(|pace| match trouble {
            Trouble::Dead if episode.told.is_some() => {
                now < pace.last_at + PAUSE_BETWEEN_DEAD_LETTERS
            }
            _ => now < pace.last_at + pace.pause(),
        });
        let is_gathering = extent.count > 0 && now < gathered_at;
        if is_paused || is_gathering || now < episode.since + trouble.wait(patience) {
            return false;
        }
        (episode.told, episode.news_since) = (Some(extent), None);
        let recent = pace.filter(|it| now < it.last_at + RESTED_AFTER);
        let mails = recent.map_or(0, |it| it.mails) + 1;
        (self.paces).insert(
            trouble,
            Pace {
                mails,
                last_at: now,
            },
        );
        true
    }

    /// The troubles that people know of, and that are not over.
    pub(super) fn told(&self) -> impl Iterator<Item = Trouble> {
        let told = self.episodes.iter().filter(|(_, it)| it.told.is_some());
        told.map(|(trouble, _)| *trouble)
    }

    /// What each address is told. One that has just been added hears of all that is not over.
    pub(super) fn address(
        &mut self,
        bulletin: &Bulletin,
        recipients: &[String],
    ) -> Vec<(Bulletin, Vec<String>)> {
        let (known, added) =
            (recipients.iter().cloned()).partition(|it| self.informed.contains(it));
        let all = Bulletin {
            news: self.told().collect(),
            over: Vec::new(),
        };
        // None is taken out meanwhile, since instances may have different settings for a while.
        match all.is_empty() {
            true => self.informed.clear(),
            false => self.informed.extend(recipients.iter().cloned()),
        }
        let mut mails: Vec<(_, Vec<_>)> = vec![(bulletin.clone(), known), (all, added)];
        mails.retain(|(bulletin, to)| !bulletin.is_empty() && !to.is_empty());
        mails
    }

    /// A clock that was set back must not hold an alert up until it has caught up.
    fn follow_the_clock(&mut self, now: Timestamp) {
        let paces = self.paces.values_mut().map(|it| &mut it.last_at);
        let episodes = self.episodes.values_mut().flat_map(|it| {
            let optional = it.news_since.iter_mut().chain(&mut it.gone_since);
            optional.chain([&mut it.since, &mut it.rose_at])
        });
        paces.chain(episodes).for_each(|it| *it = now.min(*it));
    }
}

impl Pace {
    fn pause(self) -> SignedDuration {
        SignedDuration::from_secs(PAUSES[self.mails.clamp(1, PAUSES.len()) - 1])
    }
}

#[cfg(test)]
mod tests;
