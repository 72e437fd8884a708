//! Digits, as people type them and as they read them.

pub(crate) use satim_billing::typed::western;

/// With `separator` between its thousands.
pub(crate) fn grouped(number: u64, separator: char) -> String {
    let mut digits = number.to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, separator);
    }
    digits
}
