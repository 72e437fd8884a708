//! The usual headers in French, Arabic and English.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::Role;
use super::values::words;

const MAX_HEADER_BYTES: usize = 200;

/// What a header says of its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Is(Role),
    /// A reference, or only the count of the rows.
    Number,
    FamilyName,
    /// The whole name, unless a family name is beside it.
    WholeOrFirstName,
}

/// Case, accents, punctuation and the [`SMALL_WORDS`] do not matter.
const HEADERS: &[(Meaning, &str)] = &[
    (
        Meaning::Is(Role::Reference),
        "référence, réf, facture, n° facture, n° fact, réf facture, code facture, n° réf, matricule, \
         n° matricule, code, identifiant, n° inscription, n° dossier, n° adhérent, n° membre, \
         n° client, n° élève, n° étudiant, n° licence, n° pièce, n° quittance, n° avis, \
         invoice, bill, invoice n°, bill n°, invoice id, bill id, invoice ref, bill ref, ref n°, \
         member n°, student n°, customer n°, membership n°, student id, member id, customer id, \
         المرجع, رقم المرجع, الرقم المرجعي, الفاتورة, رقم الفاتورة, مرجع الفاتورة, رقم التسجيل, \
         رقم الملف, رقم التعريف, رقم الانخراط, رقم العضوية, رقم الزبون, رقم التلميذ, الرمز, المعرف",
    ),
    (
        Meaning::Number,
        "n°, id, n° ordre, ordre, الرقم, الرقم التسلسلي, الرقم الترتيبي, رت",
    ),
    (
        Meaning::Is(Role::Name),
        "nom et prénom, noms et prénoms, nom et prénoms, prénom et nom, nom complet, raison sociale, \
         full name, الاسم واللقب, اللقب والاسم, الاسم و اللقب, اللقب و الاسم, الاسم الكامل",
    ),
    (
        Meaning::FamilyName,
        "nom, noms, nom de famille, last name, family name, surname, اللقب, اسم العائلة, الاسم العائلي",
    ),
    (Meaning::WholeOrFirstName, "name, الاسم"),
    (
        Meaning::Is(Role::FirstName),
        "prénom, prénoms, first name, given name, forename, الاسم الأول, الاسم الشخصي",
    ),
    (
        Meaning::Is(Role::Email),
        "e-mail, mail, courriel, mél, adresse e-mail, adresse mail, adresse courriel, \
         adresse électronique, courrier électronique, e-mail address, \
         البريد, البريد الإلكتروني, عنوان البريد الإلكتروني, الإيميل",
    ),
    (
        Meaning::Is(Role::Phone),
        "téléphone, tél, mobile, portable, gsm, whatsapp, n° téléphone, n° tél, n° mobile, \
         n° portable, tél mobile, tél portable, téléphone mobile, téléphone portable, phone, \
         phone n°, telephone n°, mobile n°, mobile phone, cell phone, \
         الهاتف, رقم الهاتف, الجوال, رقم الجوال, النقال, الهاتف النقال, الهاتف المحمول, رقم الهاتف النقال",
    ),
    (
        Meaning::Is(Role::Amount),
        "montant, montant dû, montant à payer, montant à régler, montant total, montant ttc, \
         montant facture, total, total ttc, total à payer, total dû, à payer, net à payer, reste, \
         reste à payer, reste dû, solde, solde dû, somme, somme due, prix, tarif, frais, \
         frais de scolarité, cotisation, montant cotisation, amount, amount due, amount to pay, \
         total amount, invoice amount, price, fee, fees, balance, balance due, \
         المبلغ, المبلغ المستحق, المبلغ المطلوب, المبلغ الإجمالي, المبلغ الواجب دفعه, مبلغ الفاتورة, \
         المستحقات, المجموع, السعر, الثمن, القيمة, الرسوم, الباقي, المبلغ المتبقي",
    ),
    (
        Meaning::Is(Role::DueOn),
        "échéance, date d'échéance, date limite, date limite de paiement, date limite de règlement, \
         dernier délai, délai, délai de paiement, à payer avant, à régler avant, due, due on, due by, \
         due date, date due, deadline, pay by, payment due, payment deadline, \
         الاستحقاق, تاريخ الاستحقاق, الأجل, آخر أجل, آخر أجل للدفع, أجل الدفع, موعد الدفع",
    ),
    (
        Meaning::Is(Role::Description),
        "description, objet, libellé, désignation, motif, intitulé, détail, détails, subject, purpose, \
         label, الوصف, البيان, الموضوع, التعيين, التفاصيل, السبب",
    ),
    (Meaning::Is(Role::Language), "langue, language, lang, اللغة"),
];

const SMALL_WORDS: &str =
    "de du des d la le l et and of the s en in da dz dzd dinars دج د ج بالدينار";
const WORDS_FOR_NUMBER: &str = "n no nr num numéro number";
/// Alone, each heads a column of names. Beside another header, it only says whose detail that is.
const PEOPLE: &str = "client élève étudiant adhérent membre parent parents père mère tuteur payeur \
    enfant abonné stagiaire customer pupil student member payer guardian child \
    الزبون العميل التلميذ الطالب المنخرط العضو المشترك الولي الأب الأم";

struct Dictionary {
    meanings: HashMap<String, Meaning>,
    small_words: HashSet<String>,
    words_for_number: HashSet<String>,
    people: HashSet<String>,
}

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| {
    let mut dictionary = Dictionary {
        meanings: HashMap::new(),
        small_words: words(SMALL_WORDS).collect(),
        words_for_number: words(WORDS_FOR_NUMBER).collect(),
        people: words(PEOPLE).collect(),
    };
    for (meaning, headers) in HEADERS {
        for header in headers.split(',') {
            let key = dictionary.significant(header).concat();
            dictionary.meanings.insert(key, *meaning);
        }
    }
    dictionary
});

impl Dictionary {
    fn significant(&self, header: &str) -> Vec<String> {
        let header = header.replace(['#', '°', 'º'], " n ");
        let words = words(&header).filter(|it| !self.small_words.contains(it));
        let mut words: Vec<_> = words
            .map(|it| {
                if self.words_for_number.contains(&it) {
                    "n".into()
                } else {
                    it
                }
            })
            .collect();
        words.dedup();
        words
    }

    fn find<'a>(&self, words: impl Iterator<Item = &'a String> + Clone) -> Option<Meaning> {
        let whole: String = words.clone().map(String::as_str).collect();
        if whole.is_empty() {
            return None;
        }
        self.meanings.get(&whole).copied().or_else(|| {
            let rest = words.filter(|it| !self.people.contains(*it));
            match &*rest.map(String::as_str).collect::<String>() {
                "" => Some(Meaning::Is(Role::Name)),
                // "Tél 2" is as much a phone as "Tél 1".
                rest => self
                    .meanings
                    .get(rest.trim_end_matches(['1', '2']))
                    .copied(),
            }
        })
    }
}

/// Its Latin words and its others, because it may be written in two languages: "Montant / المبلغ".
fn in_each_script(header: &str) -> [Vec<String>; 2] {
    if header.len() > MAX_HEADER_BYTES {
        return Default::default();
    }
    let before_remark = header.split(['(', '[']).next().unwrap_or_default();
    let words = DICTIONARY.significant(before_remark).into_iter();
    let (latin, others) = words.partition(|it| it.is_ascii());
    [latin, others]
}

pub(super) fn meaning(header: &str) -> Option<Meaning> {
    let parts = in_each_script(header);
    parts.iter().find_map(|words| DICTIONARY.find(words.iter()))
}

/// What is left of a header without all that varies in its spelling, once for each of its scripts.
pub fn header_keys(header: &str) -> impl Iterator<Item = String> + use<> {
    let keys = in_each_script(header).map(|words| words.concat());
    keys.into_iter().filter(|it| !it.is_empty())
}
