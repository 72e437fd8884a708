use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use super::addresses::card_page_link;
use super::cards::Card;
use super::language::Language;
use super::outcome::Outcome;
use super::stored;
use crate::faults::Distortion;
use crate::{Call, Error, Order, Status};

/// Every order and every call. Nothing is ever removed, so a position is a lasting key.
#[derive(Default)]
pub(crate) struct Ledger {
    entries: Vec<Entry>,
    by_id: HashMap<String, Key>,
    /// These two go by the login, then the text.
    by_number: HashMap<(String, String), Key>,
    by_request_id: HashMap<(String, String), Key>,
    /// The entries that may have changed since [`take_touched`](Self::take_touched).
    touched: BTreeSet<Key>,
    pub(crate) calls: Vec<Call>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(usize);

/// What the merchant registered.
#[derive(Serialize, Deserialize)]
pub(crate) struct Terms {
    #[serde(default = "super::merchant::default_username")]
    pub(crate) login: String,
    pub(crate) number: String,
    pub(crate) amount: u64,
    pub(crate) currency: String,
    pub(crate) language: Language,
    pub(crate) pre_auth: bool,
    pub(crate) description: String,
    pub(crate) params: BTreeMap<String, String>,
    pub(crate) return_url: Url,
    pub(crate) fail_url: Option<Url>,
    pub(crate) callback_url: Option<Url>,
    pub(crate) request_id: Option<String>,
    pub(crate) origin: String,
    pub(crate) registered_at: Timestamp,
    pub(crate) expires_at: Timestamp,
}

/// The part of an order that a reading reports and that changes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Standing {
    #[serde(deserialize_with = "stored::status")]
    pub(crate) status: Status,
    pub(crate) outcome: Outcome,
    #[serde(with = "stored::card")]
    pub(crate) card: Option<Card>,
    pub(crate) captured: u64,
    pub(crate) refunded: u64,
    pub(crate) paid_at: Option<Timestamp>,
}

impl Standing {
    pub(crate) const REGISTERED: Self = Self {
        status: Status::Registered,
        outcome: Outcome::NotAttempted,
        card: None,
        captured: 0,
        refunded: 0,
        paid_at: None,
    };

    pub(crate) fn remaining(self) -> u64 {
        self.captured - self.refunded
    }
}

/// An order. Its JSON is a stored format: a new field needs a default.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: String,
    pub(crate) terms: Terms,
    pub(crate) approval_code: u32,
    pub(crate) standing: Standing,
    /// The earlier standings, oldest first.
    pub(crate) history: Vec<Standing>,
    pub(crate) acknowledged: bool,
    /// When the payment is reversed, unless it has been acknowledged.
    pub(crate) acknowledge_by: Option<Timestamp>,
    /// The card page takes no more cards: it timed out, or the order was cancelled or declined.
    pub(crate) closed: bool,
    /// The issuer never ends 3-D Secure, so the order outlives its page.
    pub(crate) stalled: bool,
    pub(crate) wrong_passwords: u8,
    #[serde(skip)]
    pub(crate) distortion: Option<Box<Distortion>>,
    /// A callback kept back to arrive after the next.
    #[serde(skip)]
    pub(crate) late_callback: Option<usize>,
    #[serde(skip)]
    calls: Vec<usize>,
}

impl Entry {
    pub(crate) fn change(&mut self, to: Standing) {
        if self.standing.status != Status::Authenticating {
            self.history.push(self.standing);
        }
        self.standing = to;
    }

    pub(crate) fn form_url(&self) -> String {
        format!(
            "{}{}",
            self.terms.origin,
            card_page_link(&self.id, self.terms.language)
        )
    }
}

impl Ledger {
    pub(crate) fn insert(&mut self, id: String, approval_code: u32, terms: Terms) -> Key {
        self.put(Entry {
            id,
            terms,
            approval_code,
            standing: Standing::REGISTERED,
            history: Vec::new(),
            acknowledged: false,
            acknowledge_by: None,
            closed: false,
            stalled: false,
            wrong_passwords: 0,
            distortion: None,
            late_callback: None,
            calls: Vec::new(),
        })
    }

    /// Adds the entry, or replaces the one that has its id.
    pub(super) fn put(&mut self, entry: Entry) -> Key {
        if let Some(key) = self.by_id(&entry.id) {
            self[key] = entry;
            return key;
        }
        let key = Key(self.entries.len());
        self.by_id.insert(entry.id.clone(), key);
        let of_its_login = |text: &String| (entry.terms.login.clone(), text.clone());
        self.by_number
            .insert(of_its_login(&entry.terms.number), key);
        if let Some(request_id) = &entry.terms.request_id {
            self.by_request_id
                .entry(of_its_login(request_id))
                .or_insert(key);
        }
        self.entries.push(entry);
        self.touched.insert(key);
        key
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        (0..self.entries.len()).map(Key)
    }

    pub(crate) fn take_touched(&mut self) -> BTreeSet<Key> {
        std::mem::take(&mut self.touched)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Key, Error> {
        self.by_id(id)
            .ok_or_else(|| Error::UnknownOrder(id.to_owned()))
    }

    pub(crate) fn by_id(&self, id: &str) -> Option<Key> {
        self.by_id.get(id).copied()
    }

    pub(crate) fn by_number(&self, login: &str, number: &str) -> Option<Key> {
        self.by_number.get(&(login.into(), number.into())).copied()
    }

    pub(crate) fn by_request_id(&self, login: &str, request_id: &str) -> Option<Key> {
        self.by_request_id
            .get(&(login.into(), request_id.into()))
            .copied()
    }

    /// Lists a call under an order, unless it is under one already.
    pub(crate) fn attach(&mut self, call: usize, key: Key) {
        if self.calls[call].order_id.is_none() {
            self.calls[call].order_id = Some(self[key].id.clone());
            let calls = &mut self[key].calls;
            calls.insert(calls.partition_point(|&earlier| earlier < call), call);
        }
    }

    pub(crate) fn orders(&self) -> Vec<Order> {
        self.keys().map(|key| self.order(key)).collect()
    }

    pub(crate) fn order(&self, key: Key) -> Order {
        let entry = &self[key];
        let Entry {
            terms, standing, ..
        } = entry;
        Order {
            id: entry.id.clone(),
            login: terms.login.clone(),
            order_number: terms.number.clone(),
            status: standing.status,
            action_code: standing.outcome.codes().action,
            amount: terms.amount,
            currency: terms.currency.clone(),
            pre_auth: terms.pre_auth,
            captured: standing.captured,
            refunded: standing.refunded,
            remaining: standing.remaining(),
            acknowledged: entry.acknowledged,
            paid_at: standing.paid_at,
            expires_at: terms.expires_at,
            form_url: entry.form_url(),
            calls: entry
                .calls
                .iter()
                .map(|&call| self.calls[call].clone())
                .collect(),
        }
    }
}

impl Index<Key> for Ledger {
    type Output = Entry;

    fn index(&self, key: Key) -> &Entry {
        &self.entries[key.0]
    }
}

impl IndexMut<Key> for Ledger {
    fn index_mut(&mut self, key: Key) -> &mut Entry {
        self.touched.insert(key);
        &mut self.entries[key.0]
    }
}
