//! Receipts as a reader meets them: whole PDFs, read back with Poppler where it matters.
#![allow(clippy::unwrap_used)]

mod limits;
mod logos;
mod poppler;
mod reports;

use satim_receipt::{Language, Receipt};

fn arabic() -> Receipt {
    Receipt::new(
        Language::Arabic,
        "مكتبة الأوراس (Aurès Livres)",
        "إيصال الدفع",
    )
    .contact("12 شارع ديدوش مراد، الجزائر")
    .contact("021 00 00 00")
    .status("تم قبول الدفع")
    .total("المبلغ المدفوع", "5966.56 DZD")
    .row("رقم الطلب", "k3x9q2m7ab")
    .row("التاريخ والوقت", "31/12/2026 12:59")
    .row("الوصف", "كتاب Le Petit Prince، الطبعة 3 (مجلّد) ".repeat(4))
    .note("في حال وجود مشكلة في الدفع، اتصل بالرقم الأخضر 3020.")
}

fn french() -> Receipt {
    Receipt::new(Language::French, "Librairie de l’Aurès", "Reçu de paiement")
        .status("Paiement accepté")
        .total("Montant payé", "5966.56 DZD")
        .row("Numéro de commande", "k3x9q2m7ab")
        .row("Date et heure", "31/12/2026 12:59")
}

#[test]
fn the_same_receipt_gives_the_same_bytes() {
    assert_eq!(arabic().to_pdf().unwrap(), arabic().to_pdf().unwrap());
}
