//! The findings of `satim check` for one merchant, in the operator's language.

use std::cmp::Reverse;

use crate::service::Merchant;
use crate::service::checks::{self, Finding, LastCheck, Verdict};
use crate::settings::MailRoute;
use crate::web::console::failure::Failure;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;

pub(super) struct Checks {
    /// When the gateway was last asked.
    pub asked_at: Option<String>,
    pub gateway: Vec<Line>,
    pub certification: Vec<Line>,
}

pub(super) struct Line {
    pub code: String,
    /// `good`, `wait` or `bad`.
    pub tone: &'static str,
    pub text: String,
    /// For what failed, in English.
    pub detail: Option<String>,
}

impl Checks {
    /// It calls nobody. None for a merchant that has no gateway, or cannot be opened.
    pub(super) async fn read(visit: &Visit) -> Result<Option<Self>, Failure> {
        let Some(merchant) = visit.merchant().ok().filter(|it| it.gateway.is_some()) else {
            return Ok(None);
        };
        let (service, frame) = (&visit.console.service, visit.frame());
        let last = service.last_check(merchant.name()).await?;
        let asked_at = last.as_ref().map(|it| frame.time(it.at));
        let mut gateway = last.map_or(Vec::new(), |LastCheck { findings, .. }| findings);
        gateway.extend(service.check_secrets(merchant).await?);
        let mut certification = checks::certification(&merchant.settings);
        certification.extend(checks::public_url(&merchant.settings));
        let mut certification = lines(certification, &frame);
        certification.extend(missing_mail(merchant, &frame));
        certification.sort_by_key(|line| line.tone == "good");
        Ok(Some(Self {
            asked_at,
            gateway: lines(gateway, &frame),
            certification,
        }))
    }

    pub(super) fn failure(&self) -> Option<&Line> {
        self.gateway.iter().find(|line| line.tone == "bad")
    }
}

/// The worst first.
fn lines(mut findings: Vec<Finding>, frame: &Frame) -> Vec<Line> {
    findings.sort_by_key(|it| Reverse(it.verdict));
    let line = |finding: Finding| Line {
        text: (frame.t).with(&key_of(&finding.code), &[("subject", &finding.subject)]),
        tone: match finding.verdict {
            Verdict::Ok => "good",
            Verdict::Warning => "wait",
            Verdict::Failed => "bad",
        },
        detail: (finding.verdict == Verdict::Failed).then_some(finding.detail),
        code: finding.code,
    };
    let mut lines = Vec::from_iter(findings.into_iter().map(line));
    lines.dedup_by(|later, earlier| later.text == earlier.text);
    lines
}

/// The mail server is the service's, so only `satim check` logs in to it.
fn missing_mail(merchant: &Merchant, frame: &Frame) -> Option<Line> {
    let route = merchant.settings.mail.as_ref().map(|it| &it.route);
    (!matches!(route, Some(MailRoute::Server(_)))).then(|| Line {
        code: "no-mail".into(),
        tone: "wait",
        text: frame.t.get(&key_of("no-mail")),
        detail: None,
    })
}

fn key_of(code: &str) -> String {
    format!("console-check-{code}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finding_has_its_text() {
        let texts = include_str!("../../../../locales/fr/agency.ftl");
        let source = concat!(
            include_str!("../../../service/checks/gateway.rs"),
            include_str!("../../../service/checks/last.rs"),
            include_str!("../../../service/checks/settings.rs"),
        );
        let is_code = |text: &&str| {
            text.contains('-') && text.chars().all(|c| c == '-' || c.is_ascii_lowercase())
        };
        let codes = Vec::from_iter(source.split('"').filter(is_code));
        assert!(codes.len() > 25, "{codes:?}");
        for key in codes.into_iter().map(key_of) {
            assert!(texts.contains(&format!("\n{key} = ")), "{key}");
        }
    }
}
