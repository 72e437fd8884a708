//! The words of an alert. They name payments by id and amount, since a reference or a description
//! may name a customer.

use anyhow::Context;
use satim_payments::Filter;

use super::memory::{Bulletin, Memory};
use super::profile::Profile;
use super::trouble::Trouble;
use crate::notices::receipt::local_time;
use crate::service::{Merchant, Service};
use crate::text::i18n::Translator;
use crate::text::money::money;

const MAX_LISTED: usize = 10;

pub(super) struct Letter {
    /// Such as `reviews, gateway-over`, in every language.
    pub topics: String,
    pub subject: String,
    pub body: String,
}

struct Writer<'a> {
    service: &'a Service,
    merchant: &'a Merchant,
    t: Translator<'a>,
}

impl Service {
    pub(super) async fn write_alert(
        &self,
        name: &str,
        profile: &Profile,
        memory: &Memory,
        Bulletin { news, over }: &Bulletin,
    ) -> anyhow::Result<Letter> {
        let merchant = self
            .listed_merchant(name)
            .await?
            .context("it has just been removed")?;
        let writer = Writer::new(self, &merchant);
        let title = |trouble: &Trouble| {
            let count = memory.episodes.get(trouble).map_or(0, |it| it.extent.count);
            writer.text(format!("title-{trouble}"), &[("count", &count.to_string())])
        };
        let mut parts = Vec::new();
        for trouble in news {
            parts.push(format!("{}\n{}", title(trouble), "-".repeat(40)));
            parts.push(writer.advice(*trouble));
            parts.push(writer.details(*trouble, profile).await?.join("\n"));
            parts.push(writer.link(*trouble));
        }
        let endings = over.iter().map(|it| writer.text(format!("over-{it}"), &[]));
        let endings = Vec::from_iter(endings);
        parts.push(writer.list("resolved", endings.iter().cloned()));
        let others = Vec::from_iter(memory.told().filter(|it| !news.contains(it)));
        parts.push(writer.list("still", others.iter().map(title)));
        if news.is_empty() {
            parts.push(writer.page("open-console", ""));
        }

        let subject = match (news.first(), endings.first()) {
            (Some(trouble), _) => title(trouble),
            (None, ending) => writer.text("subject-over", &[("what", ending.map_or("", |it| it))]),
        };
        let subject = match (news.len() + over.len()).saturating_sub(1) {
            0 => subject,
            more => format!("{subject} (+{more})"),
        };
        let topics = news.iter().map(Trouble::to_string);
        let topics = Vec::from_iter(topics.chain(over.iter().map(|it| format!("{it}-over"))));
        Ok(writer.finish(topics.join(", "), &subject, parts))
    }

    pub(super) fn write_test_alert(&self, merchant: &Merchant) -> Letter {
        let writer = Writer::new(self, merchant);
        let parts = vec![writer.text("test", &[]), writer.page("open-console", "")];
        writer.finish("test".into(), &writer.text("title-test", &[]), parts)
    }
}

impl<'a> Writer<'a> {
    fn new(service: &'a Service, merchant: &'a Merchant) -> Self {
        let t = merchant.texts.of(merchant.settings.alerts.language);
        Self {
            service,
            merchant,
            t,
        }
    }

    fn text(&self, key: impl AsRef<str>, variables: &[(&str, &str)]) -> String {
        self.t
            .with(&format!("console-alarm-{}", key.as_ref()), variables)
    }

    fn finish(&self, topics: String, subject: &str, mut parts: Vec<String>) -> Letter {
        let time = local_time(self.service.database.now());
        parts.retain(|it| !it.is_empty());
        parts.push(format!(
            "-- \n{}\n",
            self.text("footer", &[("time", &time)])
        ));
        let key = if self.service.settings.is_live() {
            "subject"
        } else {
            "subject-in-test"
        };
        Letter {
            topics,
            subject: self.text(key, &[("what", subject)]),
            body: parts.join("\n\n"),
        }
    }

    /// Empty if it has no line.
    fn list(&self, heading: &str, lines: impl Iterator<Item = String>) -> String {
        let lines: String = lines.map(|it| format!("\n- {it}")).collect();
        match lines.is_empty() {
            true => lines,
            false => self.text(heading, &[]) + &lines,
        }
    }

    fn advice(&self, trouble: Trouble) -> String {
        let command = |words: &str| match self.merchant.is_home {
            true => format!("satim {words}"),
            false => format!("satim {words} --merchant {}", self.merchant.name()),
        };
        let (check, recovery) = (command("check"), command("recovery"));
        self.text(
            format!("advice-{trouble}"),
            &[("check", &check), ("recovery", &recovery)],
        )
    }

    /// An address has a line of its own, with none of the marks that Arabic puts around a variable.
    fn url(&self, page: &str) -> String {
        let root = self.service.settings.public_url();
        match self.service.listing().has_stored() {
            true => format!("{root}/console/m/{}{page}", self.merchant.name()),
            false => format!("{root}/console{page}"),
        }
    }

    fn page(&self, words: &str, page: &str) -> String {
        format!("{}\n{}", self.text(words, &[]), self.url(page))
    }

    fn link(&self, trouble: Trouble) -> String {
        match trouble {
            Trouble::Reviews => self.page("open-list", "/payments?status=in_review"),
            Trouble::Operations => self.page("open-list", "/payments?status=unknown_operation"),
            Trouble::Webhooks => self.page("open-list", "/deliveries?show=waiting"),
            Trouble::Dead => self.page("open-list", "/deliveries?show=dead"),
            Trouble::Backups => String::new(),
            _ => self.page("open-console", ""),
        }
    }

    async fn details(&self, trouble: Trouble, profile: &Profile) -> anyhow::Result<Vec<String>> {
        let (mut lines, now) = (Vec::new(), self.service.database.now());
        match trouble {
            Trouble::Reviews | Trouble::Operations => return self.payments(trouble).await,
            Trouble::Webhooks => {
                for webhook in self.merchant.outbox.webhooks() {
                    if let Some(since) = self.merchant.outbox.failing_since(webhook).await? {
                        let variables = [("name", webhook.name()), ("time", &local_time(since))];
                        lines.push(self.text("webhook", &variables));
                    }
                }
            }
            Trouble::Secrets => {
                let keys = self.service.ending_keys(now).await?.into_iter();
                let keys = keys.filter(|(app, _)| app == self.merchant.name());
                for it in profile.expiring(&Vec::from_iter(keys.map(|(_, it)| it)), now) {
                    let what = self.text(format!("secret-{}", it.kind), &[("name", &it.name)]);
                    let key = if it.at <= now { "expired" } else { "expires" };
                    lines.push(self.text(key, &[("what", &what), ("time", &local_time(it.at))]));
                }
            }
            Trouble::Backups => lines.extend(self.service.backups.failure()),
            _ => {}
        }
        Ok(lines.iter().map(|it| format!("- {it}")).collect())
    }

    async fn payments(&self, trouble: Trouble) -> anyhow::Result<Vec<String>> {
        let Ok(payments) = self.merchant.payments() else {
            return Ok(Vec::new());
        };
        let mut filter = Filter::default();
        filter.in_review = (trouble == Trouble::Reviews).then_some(true);
        filter.unknown_operation = trouble == Trouble::Operations;
        let (list, mut lines) = (payments.list(&filter, None, MAX_LISTED).await?, Vec::new());
        for payment in &list.payments {
            let amount = money(payment.amount.into(), payment.currency);
            let mut line = self.text("payment", &[("amount", &amount)]);
            if let Some(review) = payment.review() {
                let reason = review.reason.to_string().replace('_', "-");
                line = format!("{line} {}", self.t.get(&format!("console-reason-{reason}")));
            }
            let url = self.url(&format!("/payments/{}", payment.id));
            lines.push(format!("- {line}\n  {url}"));
        }
        lines.extend(list.next_cursor.map(|_| self.text("more", &[])));
        Ok(lines)
    }
}
