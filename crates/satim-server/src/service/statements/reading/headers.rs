//! What a column can mean, and its likely headers. No bank's layout is public, so these are guesses.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use satim_billing::sheet::{Row, header_keys};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Date,
    Amount,
    Debit,
    Credit,
    Commission,
    Net,
    OrderNumber,
    OrderId,
    ApprovalCode,
    Label,
    /// More free text, which may hold an order number.
    Reference,
    /// Says that an amount with no sign is a debit or a refund.
    Type,
    Status,
    Refunded,
    Currency,
}

impl Role {
    pub(crate) const ALL: &[Self] = Self::VARIANTS;
    pub(super) const MONEY: [Self; 4] = [Self::Amount, Self::Credit, Self::Debit, Self::Net];
}

/// Of two columns that could have a role, the one whose header is higher here gets it.
const HEADERS: &[(Role, &str)] = &[
    (
        Role::Date,
        "date de paiement, date paiement, payment date, paid on, paid at, date de dépôt, deposit date, تاريخ الدفع",
    ),
    (
        Role::Date,
        "date d'opération, date opé, date op, date de transaction, operation date, transaction date, تاريخ العملية, تاريخ المعاملة",
    ),
    (
        Role::Date,
        "date, jour, day, at, date et heure, date and time, datetime, التاريخ, اليوم, التاريخ والوقت",
    ),
    (
        Role::Date,
        "date comptable, date de comptabilisation, date de remise, date de règlement, date de création, \
        date de commande, booking date, posting date, settlement date, creation date, order date, created, \
        created at, تاريخ القيد, تاريخ التسوية, تاريخ الإنشاء",
    ),
    (
        Role::Date,
        "date de valeur, date val, value date, تاريخ القيمة",
    ),
    (
        Role::Amount,
        "montant brut, brut, montant déposé, montant payé, gross, gross amount, deposited amount, \
        paid amount, amount paid, المبلغ الإجمالي, المبلغ الخام, المبلغ المدفوع",
    ),
    (
        Role::Amount,
        "montant, mt, somme, montant de l'opération, montant de la transaction, montant de la commande, \
        montant ttc, amount, sum, transaction amount, order amount, المبلغ, مبلغ العملية, مبلغ المعاملة",
    ),
    (
        Role::Debit,
        "débit, débits, montant débit, montant débité, debit amount, withdrawal, withdrawals, money out, paid out, مدين, المبلغ المدين, خصم",
    ),
    (
        Role::Credit,
        "crédit, crédits, montant crédit, credit amount, deposit, deposits, money in, paid in, دائن, المبلغ الدائن",
    ),
    (Role::Commission, "commission ttc, total commission"),
    (
        Role::Commission,
        "commission, commissions, montant commission, commission bancaire, com, frais, fee, fees, \
        commission amount, العمولة, العمولات, مبلغ العمولة, الرسوم",
    ),
    (
        Role::Net,
        "net, montant net, net versé, net crédité, net à payer, montant crédité, montant versé, net amount, الصافي, المبلغ الصافي",
    ),
    (
        Role::OrderNumber,
        "n° de commande, n° cmd, n° d'ordre de paiement, réf commande, référence commande, order n°, \
        ordernumber, merchant order n°, رقم الطلب, رقم الطلبية",
    ),
    (Role::OrderNumber, "commande, order, الطلب"),
    (
        Role::OrderId,
        "order id, mdorder, id commande, identifiant de commande, identifiant de l'ordre, id ordre, \
        unique order n°, معرف الطلب",
    ),
    (
        Role::ApprovalCode,
        "code d'autorisation, n° d'autorisation, autorisation, code auto, n° auto, code d'approbation, \
        approval code, approval, authorization code, authorisation code, authorization n°, authorization, \
        authorisation, auth code, auth, رمز الموافقة, رقم الموافقة, رمز التفويض, رقم التفويض, رمز الترخيص, رقم الترخيص",
    ),
    (
        Role::Label,
        "libellé, libellé de l'opération, label, narrative, wording, البيان, بيان العملية",
    ),
    (
        Role::Label,
        "description, désignation, détail, détails, motif, intitulé, objet, memo, الوصف, التفاصيل",
    ),
    (
        Role::Label,
        "opération, nature de l'opération, transaction, العملية",
    ),
    (
        Role::Reference,
        "référence, réf, référence de l'opération, n° de transaction, n° d'opération, n° d'ordre, \
        transaction id, transaction n°, المرجع, رقم العملية, رقم المعاملة",
    ),
    (Role::Type, "sens, débit/crédit, crédit/débit, direction"),
    (
        Role::Type,
        "type, type d'opération, type de transaction, nature, kind, transaction type, operation type, النوع, نوع العملية",
    ),
    (
        Role::Status,
        "statut, état, statut de la commande, état de la commande, statut du paiement, état du paiement, \
        status, state, order status, payment status, payment state, الحالة, حالة الطلب, حالة الدفع",
    ),
    (
        Role::Refunded,
        "remboursé, montant remboursé, refunded, refunded amount, amount refunded, refund amount, \
        المبلغ المسترد, المبلغ المسترجع, المسترد",
    ),
    (Role::Currency, "devise, monnaie, currency, العملة"),
];

static MEANINGS: LazyLock<HashMap<String, (Role, usize)>> = LazyLock::new(|| {
    let ranked = HEADERS
        .iter()
        .enumerate()
        .flat_map(|(rank, (role, headers))| {
            let keys = headers.split(',').flat_map(header_keys);
            keys.map(move |key| (key, (*role, rank)))
        });
    ranked.collect()
});

/// The role, and the header's place in [`HEADERS`].
pub(super) fn meaning(header: &str) -> Option<(Role, usize)> {
    header_keys(header).find_map(|key| MEANINGS.get(&key).copied())
}

/// How many different things the row would name as a header.
pub(super) fn known_in(row: Row) -> usize {
    let roles = row
        .cells()
        .filter_map(|(_, cell)| Some(meaning(cell.shown)?.0));
    BTreeSet::from_iter(roles).len()
}
