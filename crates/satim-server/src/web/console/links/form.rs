//! Creating a link, and changing one.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use satim_billing::limits::{MAX_LABEL_CHARS, MAX_TITLE_CHARS};
use satim_billing::{Error, ErrorKind, Link, LinkTerms};
use satim_payments::limits::MAX_DESCRIPTION_CHARS;
use sha2::{Digest, Sha256};

use super::draft::{DETAILS, Draft, QUESTIONS, SUGGESTED};
use super::reading::{self, Faults};
use super::{find, new_request, show_notice};
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

/// The questions that show before "more" is opened.
const SHOWN_AT_FIRST: usize = 2;

#[derive(Template)]
#[template(path = "console/links/form.html")]
struct FormPage<'a> {
    frame: Frame<'a>,
    /// The one that is being changed.
    link: Option<&'a Link>,
    /// For a new link, the name of this form. For a change, the terms that the person saw.
    request: String,
    draft: Draft,
    /// What is said at the top of the page.
    fault: Option<String>,
    faults: Faults,
}

pub(in crate::web::console) async fn show_new(Extension(visit): Extension<Visit>) -> Answer {
    show(&visit, None)
}

pub(in crate::web::console) async fn show_change(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    show(&visit, Some(&find(&visit, &id).await?))
}

fn show(visit: &Visit, link: Option<&Link>) -> Answer {
    visit.billing()?;
    let mut page = FormPage::as_sent(visit, link);
    // A refused form comes back by its address when the person changes the console's language.
    if page.draft.has("pricing") {
        if let Err(faults) = page.read()? {
            return page.refuse_fields(faults);
        }
    } else {
        page.draft = link.map_or_else(|| Draft::blank(visit), |it| Draft::of(&it.terms));
    }
    Ok(form_page(false, &page))
}

pub(in crate::web::console) async fn create(Extension(visit): Extension<Visit>) -> Answer {
    let page = FormPage::as_sent(&visit, None);
    let terms = match page.read()? {
        Ok(terms) => terms,
        Err(faults) => return page.refuse_fields(faults),
    };
    // Somebody who goes back and types other terms wants another link.
    let key = format!("console:{:.64}:{}", page.request, fingerprint(&terms));
    match visit.billing()?.create_link_once(terms, Some(&key)).await {
        Ok(created) => Ok(show_notice(&visit, &created.link, "link-ready")),
        Err(error) => page.refuse_for(error),
    }
}

pub(in crate::web::console) async fn change(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let link = find(&visit, &id).await?;
    let mut page = FormPage::as_sent(&visit, Some(&link));
    let wanted = match page.read()? {
        Ok(terms) => terms,
        Err(faults) => return page.refuse_fields(faults),
    };
    // A form that was left open must not silently undo what a colleague has saved since.
    let replace = |terms: &mut LinkTerms| {
        if fingerprint(terms) == page.request {
            terms.clone_from(&wanted);
        }
    };
    let changed = visit.billing()?.change_link(&link.id, replace).await;
    match changed {
        Ok(link) if link.terms == wanted => Ok(show_notice(&visit, &link, "link-saved")),
        Ok(link) => {
            page.request = fingerprint(&link.terms);
            page.refuse("console-links-fault-stale")
        }
        Err(error) => page.refuse_for(error),
    }
}

fn fingerprint(terms: &LinkTerms) -> String {
    hex::encode(Sha256::digest(serde_json::json!(terms).to_string()))
}

impl<'a> FormPage<'a> {
    fn as_sent(visit: &'a Visit, link: Option<&'a Link>) -> Self {
        let request = match visit.field("request") {
            "" => link.map_or_else(new_request, |it| fingerprint(&it.terms)),
            sent => sent.into(),
        };
        Self {
            frame: visit.frame(),
            link,
            request,
            draft: Draft::as_sent(visit),
            fault: None,
            faults: Faults::new(),
        }
    }

    fn read(&self) -> Result<Result<LinkTerms, Faults>, Failure> {
        let payments = self.frame.visit.payments()?;
        Ok(reading::read(
            &self.draft,
            self.link,
            payments,
            self.frame.t,
        ))
    }

    fn refuse(mut self, key: &str) -> Answer {
        self.fault = Some(self.frame.t.get(key));
        Ok(form_page(true, &self))
    }

    fn refuse_fields(mut self, faults: Faults) -> Answer {
        self.faults = faults;
        self.refuse("console-links-fault-fields")
    }

    fn refuse_for(self, error: Error) -> Answer {
        match (error.code(), error.kind()) {
            ("merchant_suspended", _) => self.refuse("console-fault-suspended"),
            // The form was sound a moment ago: a place has been taken since, or the day has ended.
            (_, ErrorKind::Invalid) => self.refuse("console-links-fault-overtaken"),
            _ => Err(error.into()),
        }
    }

    fn heading(&self) -> String {
        let key = self
            .link
            .map_or("console-links-new", |_| "console-links-edit-heading");
        self.frame.t.get(key)
    }

    fn has_more_questions(&self) -> bool {
        QUESTIONS[SHOWN_AT_FIRST..]
            .iter()
            .any(|(it, _)| self.draft.has(it))
    }

    fn fault_of(&self, field: &str) -> Option<&str> {
        self.faults.get(field).map(String::as_str)
    }

    fn label(&self, field: &str) -> String {
        self.frame.name("links-label", field)
    }

    fn numbered(&self, kind: &str, number: impl std::fmt::Display) -> String {
        let key = format!("console-links-label-{kind}");
        self.frame.t.with(&key, &[("number", &number.to_string())])
    }
}
