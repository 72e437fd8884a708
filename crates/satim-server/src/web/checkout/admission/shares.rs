//! Who is let in. Each kind of request has its own share, so a crowd of one kind shuts out no other.
//!
//! The API, the callbacks and the jobs are behind none of these gates. What the shares leave of
//! the connections, the processor and the database is theirs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};

use crate::web::http::{Entry, Gate};

/// The requests of one kind that one link may have, and how many of them work at once.
const PLACES_PER_LINK: usize = 64;
const TURNS_PER_LINK: usize = 4;
/// Between the starts of two that overlap. A crowd on one link then leaves the processor idle.
const PACE_PER_LINK: Duration = Duration::from_millis(25);
/// A click keeps its turn while its order is registered. This is half of a merchant's jobs that
/// run at once, so customers are sent to the bank no faster than their payments can be acknowledged.
const CLICKS_AT_ONCE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Share {
    /// The checkout page, the terms and the receipt's page.
    Page,
    /// The pay button.
    Click,
    /// A customer who comes back from the bank, and the result.
    Return,
    /// A page that waits for the bank, and reloads itself.
    Reload,
    /// A receipt as a PDF or by e-mail.
    Receipt,
    /// A permanent link's page.
    Link,
    /// Its form, which makes a payment.
    Purchase,
    /// A bill's page, and its button.
    Bill,
}

pub(in crate::web::checkout) struct Shares {
    /// In the order of [`Share`].
    gates: [Gate; 8],
    links: Mutex<HashMap<(Share, String), Weak<Link>>>,
    /// For the requests that wait behind others of their link, and so are in no share yet.
    places_at_links: Semaphore,
    /// The same for permanent links and bills, whose crowds must not fill the payments' lines.
    places_at_permanent_pages: Semaphore,
}

/// One merchant's part of the shares.
pub(in crate::web::checkout) struct Lot {
    /// In the order of [`Share`]. Each request that has a place there holds a clone.
    seats: [Arc<()>; 8],
    clicks: Gate,
}

/// What one link's requests of one kind have in common. It lives as long as one of them does.
pub(super) struct Link {
    gate: Gate,
    next_start: Mutex<Instant>,
}

/// The right to be served.
#[derive(Clone)]
pub(in crate::web::checkout) struct Pass {
    entries: Arc<Mutex<Vec<Entry>>>,
    _seat: Arc<Seat>,
}

/// Counted once, however often its pass is cloned.
struct Seat {
    _counted: Arc<()>,
}

impl Lot {
    pub(in crate::web::checkout) fn new() -> Self {
        Self {
            seats: Default::default(),
            clicks: Gate::new(Semaphore::MAX_PERMITS, CLICKS_AT_ONCE),
        }
    }
}

impl Shares {
    /// Together the shares and the links' lines take under seven eighths of the connections.
    pub(in crate::web::checkout) fn new(connections: usize, cores: usize) -> Self {
        let gate = |sixteenths, turns| Gate::new(connections * sixteenths / 16, turns);
        let small = |sixty_fourths: usize, turns| {
            Gate::new((connections * sixty_fourths).div_ceil(64), turns)
        };
        Self {
            gates: [
                gate(2, 2 * cores),
                // A click's turn is its merchant's, since it mostly waits for that one's gateway.
                gate(2, connections),
                gate(2, 4 * cores),
                gate(3, cores),
                gate(1, cores.div_ceil(2)),
                small(2, cores),
                small(1, 2 * cores),
                small(1, 2 * cores),
            ],
            links: Mutex::default(),
            places_at_links: Semaphore::new(connections / 8),
            places_at_permanent_pages: Semaphore::new(connections / 32),
        }
    }

    pub(super) fn link(&self, share: Share, token: &str) -> Arc<Link> {
        let mut links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        // Swept only when it would have to grow, which spreads the cost thinly.
        if links.len() == links.capacity() {
            links.retain(|_, link| link.strong_count() > 0);
            let in_use = links.len();
            links.reserve(in_use);
        }
        let known = links.entry((share, token.to_owned())).or_default();
        known.upgrade().unwrap_or_else(|| {
            let link = Arc::new(Link {
                gate: Gate::new(PLACES_PER_LINK, TURNS_PER_LINK),
                next_start: Mutex::new(Instant::now()),
            });
            *known = Arc::downgrade(&link);
            link
        })
    }

    /// A link's own gate comes first, so its crowd waits there and not in front of other links.
    ///
    /// A merchant that has neighbours never holds more places than it leaves free. So however many
    /// merchants wait for a gateway that hangs, another one's customer finds room (M7).
    pub(super) async fn admit(
        &self,
        share: Share,
        link: &Arc<Link>,
        lot: &Lot,
        has_neighbours: bool,
    ) -> Option<Pass> {
        let lines = match share {
            Share::Link | Share::Purchase | Share::Bill => &self.places_at_permanent_pages,
            _ => &self.places_at_links,
        };
        let place_in_line = match Arc::strong_count(link) {
            1 => None,
            _ => Some(lines.try_acquire().ok()?),
        };
        let at_link = link.gate.enter().await?;
        link.keep_pace().await;
        drop(place_in_line);
        let (gate, seats) = (&self.gates[share as usize], &lot.seats[share as usize]);
        if has_neighbours && Arc::strong_count(seats) > gate.free_places() {
            return None;
        }
        let seat = Arc::new(Seat {
            _counted: Arc::clone(seats),
        });
        let mut entries = vec![at_link, gate.enter().await?];
        if share == Share::Click {
            entries.push(lot.clicks.enter().await?);
        }
        Some(Pass {
            entries: Arc::new(Mutex::new(entries)),
            _seat: seat,
        })
    }
}

impl Link {
    async fn keep_pace(&self) {
        let now = Instant::now();
        let start = {
            let mut next = self
                .next_start
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let start = now.max(*next);
            *next = start + PACE_PER_LINK;
            start
        };
        if start > now {
            sleep_until(start).await;
        }
    }
}

impl Pass {
    /// Lets the next request work while this one waits for the gateway.
    pub(in crate::web::checkout) fn stand_aside(&self) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.iter_mut().for_each(Entry::stand_aside);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::task::unconstrained;

    use super::*;

    const ALL: [Share; 8] = [
        Share::Page,
        Share::Click,
        Share::Return,
        Share::Reload,
        Share::Receipt,
        Share::Link,
        Share::Purchase,
        Share::Bill,
    ];
    const CONNECTIONS: usize = 4096;

    /// Lets requests in, each for the link that `token` names, until one is refused.
    async fn fill(
        shares: &Shares,
        share: Share,
        token: fn(usize) -> String,
    ) -> Vec<(Arc<Link>, Pass)> {
        fill_for(shares, share, token, false).await
    }

    /// The same for one more merchant.
    async fn fill_for(
        shares: &Shares,
        share: Share,
        token: fn(usize) -> String,
        has_neighbours: bool,
    ) -> Vec<(Arc<Link>, Pass)> {
        let (lot, mut admitted) = (Lot::new(), Vec::new());
        loop {
            let link = shares.link(share, &token(admitted.len()));
            let Some(pass) = shares.admit(share, &link, &lot, has_neighbours).await else {
                return admitted;
            };
            pass.stand_aside();
            admitted.push((link, pass));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_full_share_takes_nothing_from_another_and_all_leave_connections_free() {
        let (shares, began) = (Shares::new(CONNECTIONS, 2), Instant::now());
        let mut crowds = Vec::new();
        for share in ALL {
            crowds.push(fill(&shares, share, |index| index.to_string()).await);
        }
        assert_eq!(
            Vec::from_iter(crowds.iter().map(Vec::len)),
            [512, 512, 512, 768, 256, 128, 64, 64]
        );
        assert_eq!(began.elapsed(), Duration::ZERO, "nobody had to wait");
        drop(crowds);
        let again = fill(&shares, Share::Page, |index| index.to_string()).await;
        assert_eq!(again.len(), 512);
    }

    #[tokio::test(start_paused = true)]
    async fn one_link_is_served_at_its_own_pace_and_cannot_fill_a_share() {
        let (shares, began) = (Shares::new(CONNECTIONS, 2), Instant::now());
        let crowd = fill(&shares, Share::Page, |_| "crowded".into()).await;
        assert_eq!(crowd.len(), PLACES_PER_LINK);
        assert_eq!(began.elapsed(), PACE_PER_LINK * 63);
        assert!(
            !fill(&shares, Share::Page, |_| "another".into())
                .await
                .is_empty()
        );
        assert!(
            !fill(&shares, Share::Return, |_| "crowded".into())
                .await
                .is_empty()
        );
    }

    #[tokio::test(start_paused = true)]
    async fn the_lines_of_all_crowded_links_are_bounded_and_a_lone_customer_passes_them() {
        let shares = Shares::new(CONNECTIONS, 2);
        let link = |index: usize| shares.link(Share::Page, &(index / PLACES_PER_LINK).to_string());
        let links: Vec<_> = (0..CONNECTIONS).map(link).collect();
        let (lot, mut waiting) = (Lot::new(), Vec::new());
        for link in &links {
            let mut request = Box::pin(unconstrained(shares.admit(Share::Page, link, &lot, false)));
            if (&mut request).now_or_never().is_none() {
                waiting.push(request);
            }
        }
        assert_eq!(waiting.len(), CONNECTIONS / 8);
        let alone = shares.link(Share::Page, "alone");
        assert!(
            shares
                .admit(Share::Page, &alone, &lot, false)
                .await
                .is_some()
        );
    }

    #[tokio::test(start_paused = true)]
    async fn m7_merchants_whose_customers_never_leave_each_leave_room_for_the_next() {
        let (shares, began) = (Shares::new(CONNECTIONS, 2), Instant::now());
        for share in [Share::Click, Share::Return] {
            let mut crowds = Vec::new();
            for _ in 0..4 {
                crowds.push(
                    fill_for(&shares, share, |_| rand::random::<u64>().to_string(), true).await,
                );
            }
            assert_eq!(
                Vec::from_iter(crowds.iter().map(Vec::len)),
                [256, 128, 64, 32]
            );
        }
        assert_eq!(began.elapsed(), Duration::ZERO, "nobody had to wait");
    }

    #[test]
    fn links_that_nobody_visits_are_forgotten() {
        let shares = Shares::new(CONNECTIONS, 2);
        let kept = shares.link(Share::Page, "kept");
        (0..10_000).for_each(|index| drop(shares.link(Share::Page, &index.to_string())));
        assert!(shares.links.lock().unwrap().len() < 16);
        assert!(Arc::ptr_eq(&kept, &shares.link(Share::Page, "kept")));
    }
}
