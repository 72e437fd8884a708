use strum::{Display, VariantArray, VariantNames};

use super::{Order, OrderState};
use crate::Language;
use crate::text::stable_names;

/// Why an order was not paid.
///
/// ```
/// use satim::{Language, RefusalCause};
///
/// let cause: RefusalCause = "card_expired".parse()?;
/// assert_eq!(cause.message(Language::English), "This card has expired. Please use another one.");
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum RefusalCause {
    /// Refused with no reason, or with one that this crate does not know.
    Declined,
    /// The card has expired.
    CardExpired,
    /// The issuer has blocked the card for now.
    TemporarilyBlocked,
    /// The card was reported lost.
    CardLost,
    /// The card was reported stolen.
    CardStolen,
    /// The account does not hold enough.
    InsufficientFunds,
    /// The payment would pass the card's limit.
    OverCardLimit,
    /// The issuer does not know the card.
    UnknownCard,
    /// The customer typed a wrong CVV2.
    WrongCvv,
    /// The customer typed a wrong expiry date.
    WrongExpiry,
    /// The card was never activated for online payments.
    NotActivatedOnline,
    /// The password was wrong three times, or the card is blocked for online payments. The gateway
    /// gives both the same code.
    BlockedOnline,
    /// 3-D Secure failed.
    AuthenticationFailed,
    /// The amount is over the ceiling of the merchant's terminal.
    OverTerminalLimit,
    /// The customer cancelled.
    Cancelled,
    /// The payment page ran out of time.
    TimedOut,
}

stable_names!(RefusalCause, "refusal");

impl Order {
    /// Why the order is rejected, cancelled or expired. `None` in any other state.
    pub fn refusal(&self) -> Option<RefusalCause> {
        match self.state() {
            OrderState::Cancelled => Some(RefusalCause::Cancelled),
            OrderState::Expired => Some(RefusalCause::TimedOut),
            // The issuer's code comes first: it keeps its meaning across versions of the platform.
            OrderState::Rejected => (self.resp_code().and_then(RefusalCause::from_resp_code))
                .or_else(|| self.action_code().and_then(RefusalCause::from_action_code))
                .or(Some(RefusalCause::Declined)),
            _ => None,
        }
    }
}

impl RefusalCause {
    fn from_resp_code(code: &str) -> Option<Self> {
        Some(match code {
            "05" | "5" => Self::Declined,
            "33" => Self::CardExpired,
            "37" => Self::TemporarilyBlocked,
            "41" => Self::CardLost,
            "43" => Self::CardStolen,
            "51" => Self::InsufficientFunds,
            "61" => Self::OverCardLimit,
            "62" => Self::UnknownCard,
            "AB" => Self::WrongCvv,
            "AD" => Self::WrongExpiry,
            "AE" => Self::NotActivatedOnline,
            _ => return None,
        })
    }

    /// The older codes 111 and -1 each stood for two causes, so they name none.
    fn from_action_code(code: i64) -> Option<Self> {
        Some(match code {
            101 => Self::CardExpired,
            119 | 203 => Self::TemporarilyBlocked,
            126 | 208 => Self::CardLost,
            127 | 209 => Self::CardStolen,
            116 => Self::InsufficientFunds,
            121 => Self::OverCardLimit,
            125 => Self::UnknownCard,
            140 => Self::WrongCvv,
            100_882 => Self::WrongExpiry,
            100_254 => Self::NotActivatedOnline,
            2003 => Self::BlockedOnline,
            -2006 => Self::AuthenticationFailed,
            -20_010 => Self::OverTerminalLimit,
            _ => return None,
        })
    }

    /// What to tell the customer, in this crate's words.
    pub const fn message(self, language: Language) -> &'static str {
        language.pick(match self {
            Self::Declined => [
                "Le paiement a été refusé. Contactez votre banque ou utilisez une autre carte.",
                "تم رفض الدفع. يرجى الاتصال ببنكك أو استعمال بطاقة أخرى.",
                "The payment was refused. Please contact your bank or use another card.",
            ],
            Self::CardExpired => [
                "Cette carte a expiré. Veuillez en utiliser une autre.",
                "انتهت صلاحية هذه البطاقة. يرجى استعمال بطاقة أخرى.",
                "This card has expired. Please use another one.",
            ],
            Self::TemporarilyBlocked => [
                "Cette carte est temporairement bloquée. Veuillez contacter votre banque.",
                "هذه البطاقة موقوفة مؤقتا. يرجى الاتصال ببنكك.",
                "This card is temporarily blocked. Please contact your bank.",
            ],
            Self::CardLost => [
                "Cette carte a été déclarée perdue. Veuillez contacter votre banque.",
                "تم التصريح بضياع هذه البطاقة. يرجى الاتصال ببنكك.",
                "This card was reported lost. Please contact your bank.",
            ],
            Self::CardStolen => [
                "Cette carte a été déclarée volée. Veuillez contacter votre banque.",
                "تم التصريح بسرقة هذه البطاقة. يرجى الاتصال ببنكك.",
                "This card was reported stolen. Please contact your bank.",
            ],
            Self::InsufficientFunds => [
                "Le solde de votre compte est insuffisant. Alimentez-le ou utilisez une autre carte.",
                "رصيد حسابك غير كاف. يرجى تزويده أو استعمال بطاقة أخرى.",
                "Your account's balance is too low. Please top it up or use another card.",
            ],
            Self::OverCardLimit => [
                "Ce paiement dépasse le plafond de votre carte. Veuillez contacter votre banque.",
                "هذه العملية تتجاوز سقف بطاقتك. يرجى الاتصال ببنكك.",
                "This payment is over your card's limit. Please contact your bank.",
            ],
            Self::UnknownCard => [
                "La banque ne reconnaît pas cette carte. Veuillez vérifier son numéro.",
                "لم يتعرف البنك على هذه البطاقة. يرجى التحقق من رقمها.",
                "The bank does not recognise this card. Please check its number.",
            ],
            Self::WrongCvv => [
                "Le code CVV2 est incorrect. Vérifiez les trois chiffres au dos de la carte.",
                "رمز CVV2 غير صحيح. يرجى التحقق من الأرقام الثلاثة على ظهر البطاقة.",
                "The CVV2 is wrong. Please check the three digits on the back of the card.",
            ],
            Self::WrongExpiry => [
                "La date d'expiration saisie est incorrecte. Veuillez la vérifier sur la carte.",
                "تاريخ انتهاء الصلاحية المدخل غير صحيح. يرجى التحقق منه على البطاقة.",
                "The expiry date is wrong. Please check it on the card.",
            ],
            Self::NotActivatedOnline => [
                "Cette carte n'est pas activée pour le paiement en ligne. Veuillez contacter votre banque.",
                "هذه البطاقة غير مفعلة للدفع عبر الإنترنت. يرجى الاتصال ببنكك.",
                "This card is not activated for online payments. Please contact your bank.",
            ],
            Self::BlockedOnline => [
                "Le mot de passe a été erroné trois fois, ou cette carte est bloquée pour le paiement en ligne. Veuillez contacter votre banque.",
                "أُدخلت كلمة مرور خاطئة ثلاث مرات، أو أن هذه البطاقة محظورة من الدفع عبر الإنترنت. يرجى الاتصال ببنكك.",
                "The password was wrong three times, or this card is blocked for online payments. Please contact your bank.",
            ],
            Self::AuthenticationFailed => [
                "La vérification 3-D Secure a échoué. Vérifiez votre mot de passe et réessayez.",
                "فشل التحقق من هويتك. يرجى التأكد من كلمة المرور والمحاولة من جديد.",
                "The 3-D Secure check failed. Please check your password and try again.",
            ],
            Self::OverTerminalLimit => [
                "Ce montant dépasse le plafond autorisé pour ce commerçant. Veuillez le contacter.",
                "هذا المبلغ يتجاوز السقف المسموح به لهذا التاجر. يرجى الاتصال به.",
                "This amount is over the limit set for this shop. Please contact the shop.",
            ],
            Self::Cancelled => [
                "Vous avez annulé le paiement.",
                "لقد ألغيت عملية الدفع.",
                "You cancelled the payment.",
            ],
            Self::TimedOut => [
                "Le délai de paiement est écoulé. Veuillez recommencer.",
                "انتهت مهلة الدفع. يرجى المحاولة من جديد.",
                "The time to pay ran out. Please start again.",
            ],
        })
    }
}
