//! Whatever the gateway says, an order is paid only on status 2 and the expected amount.
#![no_main]

use satim::{Amount, Order, OrderState};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let order = match Order::from_json(body) {
        Ok(order) => order,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    if order.state() == OrderState::Successful {
        assert_eq!(order.raw_status(), Some(2));
    }
    let expected = Amount::from_dinars(1500).expect("an amount");
    if order.verify(expected).is_ok() {
        assert_eq!(order.amount(), Some(expected.into()));
    }
    if let Some((refunded, amount)) = order.refunded().zip(order.amount()) {
        assert!(refunded <= amount);
    }
    drop((format!("{order:?}"), order.user_fields().count()));
});
