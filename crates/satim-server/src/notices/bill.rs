//! What a customer is told about a bill, in its language: an e-mail, or a short message for a phone.

use askama::Template;
use jiff::civil::Date;
use lettre::message::{Mailbox, MultiPart};
use lettre::{Address, Message};
use satim_billing::{Bill, BillStatus};
use satim_payments::internal::contact;
use serde::Serialize;
use url::form_urlencoded::byte_serialize;
use utoipa::ToSchema;

use crate::text::dates::day;
use crate::text::i18n::{Texts, Translator};
use crate::text::money::dinars;

/// These keep a French or English message near the 160 letters of one SMS.
const SHORT_SHOP_CHARS: usize = 28;
const SHORT_REFERENCE_CHARS: usize = 20;

/// An e-mail that asks for a bill to be paid. The template is its HTML part, which is what makes a
/// mail program lay Arabic out from the right.
#[derive(Template)]
#[template(path = "mail/bill.html")]
pub(crate) struct BillLetter<'a> {
    pub t: Translator<'a>,
    pub subject: String,
    pub greeting: String,
    pub opening: String,
    /// Lines, each of which says one thing.
    pub facts: Vec<String>,
    pub url: &'a str,
}

impl<'a> BillLetter<'a> {
    pub(crate) fn new(
        texts: &'a Texts,
        bill: &'a Bill,
        name: Option<&str>,
        is_reminder: bool,
        today: Date,
    ) -> Self {
        let t = texts.of(bill.language);
        let amount = dinars(bill.amount);
        let (subject, opening) = match (is_reminder, bill.is_late(today)) {
            (false, _) => ("bill-mail-subject", "bill-mail-opening"),
            (true, false) => ("bill-mail-subject-reminder", "bill-mail-opening-reminder"),
            (true, true) => ("bill-mail-subject-reminder", "bill-mail-opening-late"),
        };
        let description = bill.description.as_deref().map(one_line);
        let facts = [
            ("bill-mail-reference", Some(bill.reference.clone())),
            ("bill-mail-description", description),
            ("bill-mail-amount", Some(amount)),
            ("bill-mail-due", bill.due_on.map(day)),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(key, value)| Some(t.with(key, &[("value", &value?)])));
        Self {
            // A mail program would decode `=?…?=`, and show whatever that hides.
            subject: one_line(&t.with(subject, &[("reference", &bill.reference)]))
                .replace("=?", "= ?"),
            greeting: match name {
                Some(name) => t.with("bill-mail-greeting-named", &[("name", name)]),
                None => t.get("bill-mail-greeting"),
            },
            opening: t.get(opening),
            facts: facts.collect(),
            url: &bill.url,
            t,
        }
    }

    /// The link has a line to itself, with no invisible mark that a mail program could add to it.
    pub(crate) fn text(&self) -> String {
        let (t, facts) = (self.t, self.facts.join("\n"));
        let link = format!("{}\n{}", t.get("bill-mail-link"), self.url);
        let closing = t.get("bill-mail-closing");
        [&*self.greeting, &self.opening, &facts, &link, &closing].join("\n\n") + "\n"
    }

    /// `id` is the left part of the `Message-ID`.
    pub(crate) fn message(
        &self,
        from: &Mailbox,
        to: &Address,
        id: &str,
    ) -> anyhow::Result<Message> {
        Ok(Message::builder()
            .from(from.clone())
            .to(Mailbox::new(None, to.clone()))
            .subject(&self.subject)
            .message_id(Some(format!("<{id}@{}>", from.email.domain())))
            .multipart(MultiPart::alternative_plain_html(
                self.text(),
                self.render()?,
            ))?)
    }
}

/// A message that the merchant sends from their own phone.
#[derive(Serialize, ToSchema)]
pub(crate) struct BillMessage {
    /// In the bill's language. It ends with the bill's link, and is a reminder if the bill is late.
    pub text: String,
    /// Opens WhatsApp with this text, for the customer's number if there is one.
    pub whatsapp_url: String,
    /// Opens the phone's messages in the same way.
    pub sms_url: String,
}

impl BillMessage {
    pub(crate) fn new(text: String, phone: Option<&str>) -> Self {
        let number = phone.map(contact::international).unwrap_or_default();
        // Phones do not read `+` as a space.
        let encoded = String::from_iter(byte_serialize(text.as_bytes())).replace('+', "%20");
        let digits = number.trim_start_matches('+');
        Self {
            whatsapp_url: format!("https://wa.me/{digits}?text={encoded}"),
            sms_url: format!("sms:{number}?body={encoded}"),
            text,
        }
    }
}

/// None unless the bill is open. One sign outside the alphabet of SMS would more than halve what a
/// message holds, so our French and English have no narrow space and no curly apostrophe.
pub(crate) fn short_text(texts: &Texts, shop: &str, bill: &Bill, today: Date) -> Option<String> {
    let key = match (bill.status, bill.due_on) {
        (BillStatus::Open, Some(_)) if bill.is_late(today) => "bill-sms-late",
        (BillStatus::Open, Some(_)) => "bill-sms-due",
        (BillStatus::Open, None) => "bill-sms",
        _ => return None,
    };
    let amount = bill.amount.to_string();
    let variables = [
        ("from", &*shortened(shop, SHORT_SHOP_CHARS)),
        (
            "reference",
            &shortened(&bill.reference, SHORT_REFERENCE_CHARS),
        ),
        ("amount", amount.strip_suffix(".00").unwrap_or(&amount)),
        ("due", &bill.due_on.map(day).unwrap_or_default()),
    ];
    let words = texts.of(bill.language).with(key, &variables);
    let is_mark = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    Some(format!("{}\n{}", words.replace(is_mark, ""), bill.url))
}

fn shortened(text: &str, most: usize) -> String {
    let text = one_line(text).replace('’', "'");
    match text.chars().count() > most {
        true => String::from_iter(text.chars().take(most - 2)) + "..",
        false => text,
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
