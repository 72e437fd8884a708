//! An amount that is accepted means what its digits say, and prints back to itself.
#![no_main]

use satim::Amount;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(amount) = text.parse::<Amount>() else {
        return;
    };
    assert!(amount.centimes() > 0 && amount <= Amount::MAX);
    assert_eq!(amount.to_string().parse().ok(), Some(amount));

    // A float has digits to spare for every amount, so it is an independent reader.
    let dinars: f64 = text.trim().parse().expect("a decimal number");
    assert_eq!(Amount::try_from(dinars).ok(), Some(amount));
});
