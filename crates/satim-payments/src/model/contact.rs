//! E-mail addresses and phone numbers, as people type or paste them.

use super::search_text::plain;

const ALGERIA: &str = "+213";
const MAX_ADDRESS_BYTES: usize = 254;
const MAX_LOCAL_PART_BYTES: usize = 64;
const MAX_LABEL_BYTES: usize = 63;

/// One ordinary address, without the spaces and direction marks around it.
///
/// The standard also allows quoted names, bare hosts and IP addresses. No customer has those, and
/// they would let a stranger aim mail at machines behind the shop's mail server.
pub fn email(typed: &str) -> Option<&str> {
    let address = typed.trim_matches(|it: char| plain(it.encode_utf8(&mut [0; 4])).is_empty());
    let (local, domain) = address.split_once('@')?;
    let is_word = |word: &str, signs: &str| {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || signs.contains(it);
        !word.is_empty() && word.chars().all(is_plain)
    };
    let is_label = |label: &str| {
        is_word(label, "-") && label.trim_matches('-') == label && label.len() <= MAX_LABEL_BYTES
    };
    let (_, top_level) = domain.rsplit_once('.')?;
    let is_ordinary = address.len() <= MAX_ADDRESS_BYTES
        && local.len() <= MAX_LOCAL_PART_BYTES
        && local.split('.').all(|word| is_word(word, "+-_'"))
        && domain.split('.').all(is_label)
        && top_level.starts_with(|it: char| it.is_ascii_alphabetic());
    is_ordinary.then_some(address)
}

/// The number in Western digits, without spaces, dots, dashes or brackets: an Algerian one as it is
/// dialled at home, or any with `+` and its country code.
pub fn phone(typed: &str) -> Option<String> {
    let compact = plain(typed).replace("(0)", "");
    let compact = compact.replace(['.', '-', '(', ')'], "");
    let abroad = compact.strip_prefix('+').or(compact.strip_prefix("00"));
    let digits = abroad.unwrap_or(&compact);
    if !digits.bytes().all(|it| it.is_ascii_digit()) {
        return None;
    }
    // A landline has eight digits after the zero, and a mobile nine.
    let is_national = |it: &&str| matches!(it.len(), 8 | 9) && !it.starts_with('0');
    match (abroad, digits.strip_prefix(&ALGERIA[1..])) {
        (_, Some(rest)) if abroad.is_some() || rest.len() > 7 => {
            let national = Some(rest.strip_prefix('0').unwrap_or(rest)).filter(is_national)?;
            Some(format!("{ALGERIA}{national}"))
        }
        (Some(_), _) => ((8..=15).contains(&digits.len()) && !digits.starts_with('0'))
            .then(|| format!("+{digits}")),
        // A spreadsheet drops the zero of a number.
        (None, _) => {
            let national = Some(digits.strip_prefix('0').unwrap_or(digits)).filter(is_national)?;
            Some(format!("0{national}"))
        }
    }
}

/// A number that [`phone`] gave, with its country code.
pub fn international(phone: &str) -> String {
    match phone.strip_prefix('0') {
        Some(national) => format!("{ALGERIA}{national}"),
        None => phone.into(),
    }
}

/// An Algerian number that [`international`] gave, as it is dialled at home.
pub fn national(phone: &str) -> Option<String> {
    phone.strip_prefix(ALGERIA).map(|rest| format!("0{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phone_number_is_read_as_people_write_it() {
        for (typed, read) in [
            ("0550 00 00 01", "0550000001"),
            ("05.50.00.00.01", "0550000001"),
            ("\u{200f}٠٥٥٠٠٠٠٠٠١", "0550000001"),
            ("550000001", "0550000001"),
            ("021 30 00 01", "021300001"),
            ("21300001", "021300001"),
            ("+213 (0) 550-00-00-01", "+213550000001"),
            ("+213 0550000001", "+213550000001"),
            ("00213550000001", "+213550000001"),
            ("213550000001", "+213550000001"),
            ("+33 6 39 98 00 01", "+33639980001"),
        ] {
            assert_eq!(phone(typed).as_deref(), Some(read), "{typed}");
        }
        for typed in [
            "",
            "+",
            "0550",
            "0550000001 / 0660000002",
            "5,5E+08",
            "+21355",
        ] {
            assert_eq!(phone(typed), None, "{typed}");
        }
    }
}
