use satim::{Currency, ErrorKind, Outcome, blocking};
use satim_simulator::cards;

use crate::bench::{dinars, failure, gateway, id, order};
use crate::script::{scripted, yes};

#[test]
fn plain_threads_take_and_refund_payments() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (gateway, client) = runtime.block_on(gateway());
    let client = blocking::Client::new(client).unwrap();
    std::thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| {
                let id = client.register(&order()).unwrap().order_id().clone();
                gateway.pay(id.as_str(), cards::ACCEPTED).unwrap();
                assert!(client.confirm(&id, dinars(1500)).unwrap().is_successful());
                client.refund(&id, dinars(500), Currency::Dzd).unwrap();
            });
        }
    });
    assert_eq!(
        gateway
            .orders()
            .iter()
            .map(|order| order.refunded)
            .collect::<Vec<_>>(),
        [50_000; 3]
    );
    assert_eq!(
        failure(client.status(&id("missing"))),
        (ErrorKind::UnknownOrder, Outcome::Refused)
    );
}

#[tokio::test]
async fn it_can_be_used_and_dropped_inside_a_runtime() {
    let client = blocking::Client::new(scripted([yes(2)]).1).unwrap();
    assert!(client.status(&id("abc")).unwrap().is_successful());
}
