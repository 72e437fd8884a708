//! The words that banks and the gateway's console are likely to use.

use std::collections::HashSet;
use std::sync::LazyLock;

use satim_billing::sheet::words;

/// They are compared as [`words`] gives them, without case or accents.
pub(super) struct Words(LazyLock<HashSet<String>>);

macro_rules! vocabulary {
    ($($(#[$doc:meta])* $name:ident = $list:literal;)*) => {$(
        $(#[$doc])*
        pub(super) static $name: Words = Words(LazyLock::new(|| words($list).collect()));
    )*};
}

vocabulary! {
    BALANCE = "solde soldes total totaux totals subtotal balance report cumul الرصيد المجموع الإجمالي";
    /// They may stand beside a word for a balance, in a row that is still no money.
    BESIDE_BALANCE = "ancien nouveau initial final précédent début fin départ ouverture clôture arrêté \
        créditeur débiteur au à du de d des la le en sous général période mois mouvements opérations \
        reporter reporté opening closing previous new beginning starting ending brought carried \
        forward grand at as on of الافتتاحي الختامي السابق الجديد الأولي النهائي العام في";
    COMMISSION = "commission commissions com comm عمولة عمولات";
    FEE = "frais fee fees رسوم";
    CARD = "cib edahabia dahabia satim carte card monétique tpe epaiement ecommerce web remise \
        بطاقة الذهبية الإلكتروني";
    /// What else a bank takes a commission for.
    OTHER_SERVICES = "tenue compte chèque chq virement vir découvert agios change retrait account \
        cheque transfer overdraft حساب صك تحويل";
    /// With those above, the only words of a label that are stored.
    BANKING = "paiement paiements règlement versement encaissement recette recettes achat vente \
        prélèvement prlv loyer salaire salaires espèces impôt impôts taxe tva facture fournisseur \
        intérêts crédit payment payments settlement payout takings deposit cash rent salary tax vat \
        invoice interest دفع تسديد تسوية إيداع سحب إيجار راتب ضريبة فاتورة";
    DEBIT = "d db dr débit مدين";
    REFUND = "remboursement rembt remb annulation extourne refund reversal استرداد استرجاع إرجاع إلغاء";
    /// Statuses of an order that took money. The digits are the gateway's own.
    PAID = "2 4 deposited déposé déposée payé payée paid completed complété terminé terminée \
        captured capturé encaissé encaissée réglé réglée settled accepté acceptée accepted réussi réussie succès \
        success successful succeeded validé validée confirmé confirmée confirmed ok \
        مدفوع مدفوعة مقبول مقبولة ناجح ناجحة مكتمل مكتملة مودع مودعة";
    REFUNDED = "refunded remboursé remboursée مسترد مستردة مسترجع مسترجعة";
    /// The gateway's word for a hold, and other people's word for a payment.
    APPROVED = "approved approuvé approuvée autorisé autorisée authorized authorised موافق";
    UNPAID = "0 1 3 5 6 7 non not pre pré غير created créé créée registered enregistré enregistrée declined \
        décliné déclinée refused refusé refusée rejected rejeté rejetée failed échec échoué échouée \
        erreur error expired expiré expirée timeout cancelled canceled annulé annulée reversed inversé extourné \
        pending attente cours unpaid impayé impayée abandonné abandonnée held hold preauthorized préautorisé \
        مرفوض مرفوضة ملغى ملغاة ملغي فاشل فاشلة منتهي منتهية معلق معلقة الانتظار";
    AUTHORISATION = "aut auto autor auth autorisation authorization authorisation approval موافقة تفويض ترخيص";
    DINAR = "dzd da 012 12 dinar dinars دج د دينار";
}

impl Words {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub(super) fn is_among(&self, words: &[String]) -> bool {
        words.iter().any(|it| self.has(it))
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        words(text).any(|it| self.has(&it))
    }
}
