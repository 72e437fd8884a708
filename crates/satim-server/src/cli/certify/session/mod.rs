//! The steps that trials are made of. Each is written down, so that a later run does not repeat it.

mod orders;
mod reading;
mod waiting;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Context;
use satim::{Client, Endpoint, Language, ReturnUrl};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) use self::orders::{Placed, Sent, describe};
pub(super) use self::reading::{Reading, Via};
pub(super) use self::waiting::Waited;
use super::folder::Folder;
use super::person::Person;
use super::plan::{Kind, Trial};
use super::progress::{Progress, Record};
use super::replies::{Event, Recorder, Step};
use super::{Options, scenarios};
use crate::cli::Output;
use crate::settings::Settings;
use crate::text::i18n::{Texts, Translator};

/// The time between two reads while a person is at work, unless `poll_interval` is shorter.
pub(super) const PACE: Duration = Duration::from_secs(2);

/// Why a trial did not come to its end.
pub(super) enum Stop {
    Skip,
    Again,
    Back,
    Quit,
    /// Its order is of no more use, for this reason.
    Lapsed(&'static str),
    Fault(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

pub(super) struct Session<'a> {
    pub settings: &'a Settings,
    pub options: &'a Options,
    pub progress: Progress,
    pub person: Person,
    pub recorder: Recorder,
    pub pace: Duration,
    client: Client,
    folder: Folder,
    texts: Texts,
    return_url: ReturnUrl,
    trial: &'static str,
    /// The reads that this terminal was refused.
    lacks: BTreeSet<Endpoint>,
    is_failing: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        client: Client,
        recorder: Recorder,
        folder: Folder,
        progress: Progress,
        settings: &'a Settings,
        options: &'a Options,
        output: Output,
    ) -> anyhow::Result<Self> {
        let home =
            (settings.shop.url.as_ref()).map_or_else(|| settings.public_url(), |it| it.0.clone());
        let poll_interval = settings.gateway.as_ref().and_then(|it| it.poll_interval);
        Ok(Self {
            settings,
            options,
            progress,
            person: Person::new(output, !options.report),
            recorder,
            pace: poll_interval.map_or(PACE, |it| it.0.clamp(Duration::from_millis(10), PACE)),
            client,
            folder,
            texts: settings.texts()?,
            return_url: ReturnUrl::allow_private(&home).context("shop.url or public_url")?,
            trial: "",
            lacks: BTreeSet::new(),
            is_failing: false,
        })
    }

    pub(super) fn begin(&mut self, trial: &Trial) -> anyhow::Result<()> {
        self.trial = trial.name;
        self.record().is_skipped = false;
        self.save()?;
        let title = match trial.kind {
            Kind::Scenario(_) => scenarios::title(trial.name, self.english()),
            Kind::Probe(probe) => probe.questions()[0].text().to_owned(),
        };
        Ok(self.person.begin(trial.name, &title)?)
    }

    pub(super) fn end(self) -> anyhow::Result<(Folder, Progress)> {
        self.save()?;
        Ok((self.folder, self.progress))
    }

    pub(super) fn english(&self) -> Translator<'_> {
        self.texts.of(Language::English)
    }

    /// That of the trial in hand.
    pub(super) fn record(&mut self) -> &mut Record {
        self.progress.record(self.trial)
    }

    pub(super) fn save(&self) -> anyhow::Result<()> {
        self.folder.save(&self.progress)
    }

    /// A step that cannot be read is an error, since doing it again could repeat a refund.
    pub(super) fn recall<T: DeserializeOwned>(&mut self, step: &str) -> Result<Option<T>, Stop> {
        let value = self.record().memory.get(step);
        let value = value.map(T::deserialize).transpose();
        Ok(value.context("progress.json is damaged. To start again, give another --folder")?)
    }

    pub(super) fn remember<T: Serialize>(&mut self, step: &str, value: T) -> Result<T, Stop> {
        let json = serde_json::to_value(&value)?;
        self.record().memory.insert(step.to_owned(), json);
        self.save()?;
        Ok(value)
    }

    /// Adds to the file of replies something that happened to an order.
    pub(super) fn note(&mut self, order_number: &str, event: Event) {
        self.progress.steps.push(Step {
            trial: self.trial.to_owned(),
            order: order_number.to_owned(),
            event,
        });
    }

    /// Adds the last call to the file of replies, if it was answered.
    pub(super) fn keep_reply(&mut self, order_number: &str) {
        if let Some(call) = self.recorder.take() {
            self.note(order_number, call);
        }
    }

    /// Makes one call, and keeps its reply.
    pub(super) async fn call<T>(
        &mut self,
        order_number: &str,
        call: impl AsyncFnOnce(&Client) -> T,
    ) -> T {
        self.recorder.forget();
        let result = call(&self.client).await;
        self.keep_reply(order_number);
        result
    }
}
