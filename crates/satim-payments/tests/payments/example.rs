use testkit::{TestDatabase, on_both_engines};

#[allow(dead_code, reason = "its main function")]
#[path = "../../examples/bookshop.rs"]
mod bookshop;

on_both_engines!(
    async fn the_bookshop_ships_its_order_once(database: &TestDatabase) {
        let sale = tokio::time::timeout(
            std::time::Duration::from_secs(60),
            bookshop::sell_a_book(database.url()),
        );
        assert_eq!(sale.await.expect("nothing was shipped").unwrap(), 1);
    }
);
