//! The sentence that a result page shows.

use super::state::is_approval;
use super::{Order, OrderState};
use crate::Language;

// Words common in the gateway's messages, each found in only one of the two languages.
const FRENCH_WORDS: &str = "annulée aucune banque carte de du erreur est été la le paiement par \
                            pas refusé rejetée veuillez votre vous";
const ENGLISH_WORDS: &str = "approved bank by cancelled card declined error failed is no not \
                             payment please the was your";

impl Order {
    /// What to tell the customer, chosen as SATIM's certification asks. It is plain text.
    ///
    /// A reversed order has a fixed sentence. Otherwise it is the issuer's message
    /// (`respCode_desc`), in the gateway's choice of language, so register and read an order in the
    /// same one. Failing that, it is the platform's (`actionCodeDescription`) if that is a sentence
    /// in `language`; failing that, ours. The words of an approval are never given for an order
    /// that is not paid.
    pub fn message(&self, language: Language) -> &str {
        let issuer = self.0.params.get("respCode_desc").map(String::as_str);
        let issuer = issuer.filter(|text| !is_raw_key(text));
        let platform = self.0.action_description.as_deref();
        let platform = platform.filter(|text| language_of(text) == Some(language));
        let from_gateway = match self.state() {
            OrderState::Reversed => None,
            OrderState::Successful => issuer,
            OrderState::PreAuthorized | OrderState::PartiallyCaptured | OrderState::Refunded => {
                issuer.or(platform)
            }
            // The issuer may approve a payment that the platform then fails.
            _ => issuer
                .filter(|_| !self.resp_code().is_some_and(is_approval))
                .or(platform.filter(|_| self.action_code() != Some(0))),
        };
        from_gateway.unwrap_or_else(|| self.own_message(language))
    }

    fn own_message(&self, language: Language) -> &'static str {
        if let Some(cause) = self.refusal() {
            return cause.message(language);
        }
        language.pick(match self.state() {
            OrderState::Successful | OrderState::PartiallyCaptured => [
                "Votre paiement a été accepté.",
                "تم قبول عملية الدفع.",
                "Your payment was accepted.",
            ],
            OrderState::PreAuthorized => [
                "Le montant est réservé sur votre carte.",
                "تم حجز المبلغ على بطاقتك.",
                "The amount is held on your card.",
            ],
            OrderState::Pending => [
                "Le paiement n'a pas encore été effectué.",
                "لم يتم الدفع بعد.",
                "The payment has not been made yet.",
            ],
            OrderState::Refunded => [
                "Ce paiement a fait l'objet d'un remboursement.",
                "تم إجراء استرداد على عملية الدفع هذه.",
                "A refund was made on this payment.",
            ],
            // Certification prescribes these three word for word.
            OrderState::Reversed => [
                "Votre transaction a été rejetée",
                "تم رفض معاملتك",
                "Your transaction was rejected",
            ],
            _ => [
                "Le paiement n'a pas pu être confirmé. Veuillez contacter le commerçant.",
                "تعذر تأكيد الدفع. يرجى الاتصال بالتاجر.",
                "The payment could not be confirmed. Please contact the shop.",
            ],
        })
    }
}

/// Whether this is a translation key, such as `TDS_AUTH_FAILED` or `processing.error.203`.
fn is_raw_key(text: &str) -> bool {
    !text.contains(' ') && text.trim_end_matches('.').contains(['_', '.'])
}

/// `None` when in doubt, which only costs the use of our own sentence.
fn language_of(text: &str) -> Option<Language> {
    if is_raw_key(text) {
        return None;
    }
    if text.contains(|c| ('\u{0621}'..='\u{064A}').contains(&c)) {
        return Some(Language::Arabic);
    }
    let text = text.to_lowercase();
    let uses = |vocabulary: &str| {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        words.any(|word| vocabulary.split(' ').any(|known| known == word))
    };
    match (uses(FRENCH_WORDS), uses(ENGLISH_WORDS)) {
        (true, false) => Some(Language::French),
        (false, true) => Some(Language::English),
        _ => None,
    }
}
