//! Refunds that are asked for by choosing a payment's items.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use satim::Amount;
use satim_payments::internal::BadChoice;
use satim_payments::{NewOperation, NewPayment, Payment, Status};
use satim_simulator::{Endpoint, Fault};
use testkit::TestDatabase;

use crate::details::{item, order, paid};
use crate::shop::{Shop, dinars};

async fn refund(
    shop: &Shop,
    payment: &Payment,
    chosen: &[u32],
    amount: Amount,
) -> Result<Payment, &'static str> {
    let key = format!("return-{}", payment.operations.len());
    let request = NewOperation::new(key).amount(amount).lines(chosen.into());
    (shop.payments.refund(&payment.id, request).await).map_err(|it| it.code())?;
    shop.work().await;
    Ok(shop.get(&payment.id).await)
}

#[tokio::test]
async fn a_line_bears_its_share_of_the_discount_and_is_refunded_once() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    // Two at 450 and one at 200, less 100.
    let payment = paid(&shop, order("order-1")).await;
    let price = |payment: &Payment, chosen: &[u32]| payment.refund_for(chosen, payment.balance());
    assert_eq!(price(&payment, &[0, 1, 0]), Ok(dinars(182)));
    assert_eq!(price(&payment, &[0, 0, 0]), Err(BadChoice::Nothing));
    for chosen in [&[3, 0, 0][..], &[0, 0, 1], &[1]] {
        assert_eq!(price(&payment, chosen), Err(BadChoice::TooMany));
    }
    assert_eq!(
        refund(&shop, &payment, &[0, 1, 0], dinars(200)).await,
        Err("payment_changed")
    );

    shop.gateway.fault(Endpoint::Refund, Fault::Http(403));
    let payment = refund(&shop, &payment, &[0, 1, 0], dinars(182))
        .await
        .unwrap();
    assert_eq!(payment.items_refundable(), [2, 1, 0]);
    let payment = refund(&shop, &payment, &[0, 1, 0], dinars(182))
        .await
        .unwrap();
    assert_eq!(payment.items_refundable(), [2, 0, 0]);
    assert_eq!(
        refund(&shop, &payment, &[0, 1, 0], dinars(182)).await,
        Err("payment_changed")
    );

    shop.refund(&payment.id, "gesture", Some(500))
        .await
        .unwrap();
    assert_eq!(
        price(&shop.get(&payment.id).await, &[2, 0, 0]),
        Ok(dinars(318))
    );
}

#[tokio::test]
async fn in_any_order_the_lines_add_up_to_the_amount() {
    let database = TestDatabase::sqlite();
    let (shop, mut random) = (
        Shop::open(&database).await,
        Xoshiro256PlusPlus::seed_from_u64(16),
    );
    for number in 0..8 {
        let lines = [(); 3].map(|()| {
            (
                random.random_range(1..3_u32),
                random.random_range(200..9000_u32),
            )
        });
        let whole: u32 = lines.iter().map(|(quantity, price)| quantity * price).sum();
        let discount = random.random_range(0..whole / 2);
        let mut new = NewPayment::new(format!("order-{number}"), dinars((whole - discount).into()));
        new.items =
            Vec::from(lines.map(|(quantity, price)| item("Book", quantity, &price.to_string())));
        new.items.push(item("Discount", 1, &format!("-{discount}")));
        let mut payment = paid(&shop, new).await;
        while payment.items_refundable() != [0; 4] {
            let chosen = payment.items_refundable().into_iter();
            let chosen = Vec::from_iter(chosen.map(|left| random.random_range(0..=left)));
            // No cap, so that it cannot hide an excess.
            if let Ok(amount) = payment.refund_for(&chosen, Amount::MAX.into()) {
                assert!(amount.centimes().is_multiple_of(100));
                payment = refund(&shop, &payment, &chosen, amount).await.unwrap();
            }
        }
        assert_eq!(payment.status, Status::Refunded);
    }
}
