use satim_inbox::{JobState, Outbox};
use testkit::{TestDatabase, eventually};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::fixtures::*;
use crate::sender::*;

#[allow(dead_code, reason = "its main function")]
#[path = "../../examples/monedo.rs"]
mod monedo;

#[tokio::test]
async fn the_monedo_example_ships_each_order_once() {
    let (place, stop) = (TestDatabase::sqlite(), CancellationToken::new());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let sender = Sender::new(listener.local_addr().unwrap());
    let monedo = async {
        for (id, order) in [
            ("evt_1", "ord_1"),
            ("evt_1", "ord_1"),
            ("evt_2", "ord_1"),
            ("evt_3", "ord_2"),
        ] {
            assert_eq!(sender.post("monedo", paid(id, order)).await.status(), 204);
        }
        let database = open(&place).await;
        eventually("the jobs are done", || async {
            jobs(&database)
                .await
                .iter()
                .all(|job| job.state == JobState::Done)
        })
        .await;
        stop.cancel();
        database
    };
    let (served, database) = tokio::join!(
        monedo::serve(listener, place.url().as_ref(), MONEDO_SECRET, stop.clone()),
        monedo
    );
    served.unwrap();

    assert_eq!(count(&database, "shipments").await, 2);
    let events = Outbox::new(database).events(None, 10).await.unwrap().events;
    assert_eq!(
        events
            .iter()
            .filter(|event| event.event_type() == "order.shipped")
            .count(),
        2
    );
}
