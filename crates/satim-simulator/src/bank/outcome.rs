use serde::{Deserialize, Serialize};

use super::language::Language;

/// How the customer's last try ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    NotAttempted,
    Approved,
    CardExpired,
    TemporarilyBlocked,
    Lost,
    Stolen,
    InsufficientFunds,
    OverCardLimit,
    UnknownToIssuer,
    WrongCvv,
    WrongExpiry,
    NotActivated,
    BlockedOnline,
    WrongPasswords,
    AuthenticationFailed,
    OverTerminalCeiling,
    Cancelled,
    TimedOut,
    DeclinedByMerchant,
}

pub(crate) struct Codes {
    /// The issuer's `respCode`, if the payment got that far.
    pub(crate) response: Option<&'static str>,
    pub(crate) action: i32,
    /// The `actionCode` of the older platform, which `confirmOrder.do` speaks.
    pub(crate) older_action: i32,
}

impl Outcome {
    pub(crate) fn codes(self) -> Codes {
        let (response, action, older_action) = match self {
            Self::NotAttempted => (None, -100, -100),
            Self::Approved => (Some("00"), 0, 0),
            Self::CardExpired => (Some("33"), 101, 101),
            Self::TemporarilyBlocked => (Some("37"), 119, 203),
            Self::Lost => (Some("41"), 126, 208),
            Self::Stolen => (Some("43"), 127, 209),
            Self::InsufficientFunds => (Some("51"), 116, 116),
            Self::OverCardLimit => (Some("61"), 121, 121),
            Self::UnknownToIssuer => (Some("62"), 125, 125),
            Self::WrongCvv => (Some("AB"), 140, 111),
            Self::WrongExpiry => (Some("AD"), 100_882, -1),
            Self::NotActivated => (Some("AE"), 100_254, -1),
            Self::BlockedOnline | Self::WrongPasswords => (None, 2003, 2003),
            Self::AuthenticationFailed => (None, -2006, -2006),
            Self::OverTerminalCeiling => (None, -20_010, -20_010),
            Self::Cancelled => (None, 342_034, 342_034),
            Self::TimedOut => (None, -2007, -2007),
            // A guess: no reading of such an order has been published.
            Self::DeclinedByMerchant => (None, 4005, 4005),
        };
        Codes {
            response,
            action,
            older_action,
        }
    }

    /// Whether the platform refuses by itself, without sending the customer to the issuer.
    pub(crate) fn precedes_authentication(self) -> bool {
        matches!(self, Self::BlockedOnline | Self::OverTerminalCeiling)
    }

    /// `respCode_desc`, which only an issuer's answer has.
    pub(crate) fn response_description(self, language: Language) -> Option<String> {
        let code = self.codes().response?;
        let cause = self.label(language);
        Some(match (self, language) {
            (Self::Approved, _) => language
                .pick([
                    "Votre paiement a été accepté.",
                    "تم قبول عملية الدفع.",
                    "Your payment was accepted.",
                ])
                .to_owned(),
            (_, Language::French) => {
                format!(
                    "Paiement refusé : {cause}. Veuillez contacter votre banque. Code d'erreur : {code}"
                )
            }
            (_, Language::Arabic) => {
                format!("تم رفض الدفع: {cause}. يرجى الاتصال ببنكك. رمز الخطأ: {code}")
            }
            (_, Language::English) => {
                format!("Payment refused: {cause}. Please contact your bank. Error code: {code}")
            }
        })
    }

    /// `actionCodeDescription`: English or a raw key, whatever language was asked for.
    pub(crate) fn action_description(self) -> String {
        let code = self.codes().action;
        match self {
            Self::NotAttempted => "No payment attempted yet.".into(),
            Self::Approved => "Your payment was accepted . Error code : 0.".into(),
            Self::BlockedOnline | Self::WrongPasswords => {
                "Card blocked for E-payments. Contact your bank Error code :2003.".into()
            }
            Self::AuthenticationFailed => "TDS_AUTH_FAILED".into(),
            Self::OverTerminalCeiling => "BLOCKED_BY_LIMIT".into(),
            Self::Cancelled => "Operation cancelled by user".into(),
            Self::TimedOut => "Session time limit exceeded".into(),
            Self::DeclinedByMerchant => "Order declined by the merchant".into(),
            _ => {
                let cause = self.label(Language::English);
                format!("Payment failed: {cause}. Contact your bank Error code :{code}.")
            }
        }
    }

    /// A few words, to go inside a sentence.
    pub(crate) fn label(self, language: Language) -> &'static str {
        language.pick(match self {
            Self::NotAttempted => ["aucun essai", "لا توجد محاولة", "not attempted"],
            Self::Approved => ["paiement accepté", "دفع مقبول", "payment accepted"],
            Self::CardExpired => ["carte expirée", "بطاقة منتهية الصلاحية", "card expired"],
            Self::TemporarilyBlocked => [
                "carte bloquée temporairement",
                "بطاقة موقوفة مؤقتًا",
                "card temporarily blocked",
            ],
            Self::Lost => [
                "carte déclarée perdue",
                "بطاقة مصرح بضياعها",
                "card reported lost",
            ],
            Self::Stolen => [
                "carte déclarée volée",
                "بطاقة مصرح بسرقتها",
                "card reported stolen",
            ],
            Self::InsufficientFunds => ["solde insuffisant", "رصيد غير كافٍ", "insufficient funds"],
            Self::OverCardLimit => [
                "plafond de la carte dépassé",
                "تجاوز سقف البطاقة",
                "card limit exceeded",
            ],
            Self::UnknownToIssuer => [
                "carte inconnue de la banque",
                "بطاقة غير معروفة لدى البنك",
                "card unknown to the bank",
            ],
            Self::WrongCvv => ["CVV2 erroné", "رمز التحقق خاطئ", "wrong CVV2"],
            Self::WrongExpiry => [
                "date d'expiration erronée",
                "تاريخ انتهاء الصلاحية خاطئ",
                "wrong expiry date",
            ],
            Self::NotActivated => [
                "carte non activée pour le paiement en ligne",
                "بطاقة غير مفعلة للدفع الإلكتروني",
                "card not activated for online use",
            ],
            Self::BlockedOnline => [
                "carte bloquée pour le paiement en ligne",
                "بطاقة محظورة من الدفع الإلكتروني",
                "card blocked for online use",
            ],
            Self::WrongPasswords => [
                "trois mots de passe erronés",
                "ثلاث كلمات مرور خاطئة",
                "three wrong passwords",
            ],
            Self::AuthenticationFailed => [
                "authentification échouée",
                "فشل التحقق من الهوية",
                "authentication failed",
            ],
            Self::OverTerminalCeiling => [
                "plafond du terminal dépassé",
                "تجاوز سقف جهاز الدفع",
                "terminal ceiling exceeded",
            ],
            Self::Cancelled => ["paiement annulé", "تم إلغاء الدفع", "payment cancelled"],
            Self::TimedOut => [
                "délai de paiement écoulé",
                "انتهت مهلة الدفع",
                "payment timed out",
            ],
            Self::DeclinedByMerchant => [
                "commande annulée par le marchand",
                "ألغى التاجر الطلب",
                "order declined by the merchant",
            ],
        })
    }
}
