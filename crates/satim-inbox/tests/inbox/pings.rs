use satim_inbox::Database;
use testkit::TestDatabase;

use crate::fixtures::*;

async fn size(database: &Database, place: &TestDatabase) -> i64 {
    let sql = if place.is_postgres() {
        "SELECT pg_relation_size('inbox_pings') AS size"
    } else {
        "SELECT page_count AS size FROM pragma_page_count"
    };
    database
        .query(sql)
        .one()
        .await
        .unwrap()
        .get("size")
        .unwrap()
}

testkit::on_both_engines!(
    async fn pings_leave_one_row_and_do_not_grow_the_database(place: &TestDatabase) {
        let database = open(place).await;
        database.ping().await.unwrap();
        let before = size(&database, place).await;
        for _ in 0..500 {
            database.ping().await.unwrap();
        }
        assert_eq!(count(&database, "inbox_pings").await, 1);
        // Another test's transaction may keep PostgreSQL from reusing a few pages.
        let slack = if place.is_postgres() { 5 * 8192 } else { 0 };
        assert!(size(&database, place).await <= before + slack);
    }
);

#[tokio::test]
async fn a_ping_does_not_pass_in_the_space_that_was_too_little_for_a_write() {
    let place = TestDatabase::sqlite();
    let database = open(&place).await;
    let limit_pages = async |pages| {
        let pragma = database.query(format!("PRAGMA max_page_count = {pages}"));
        pragma.execute().await.unwrap()
    };
    limit_pages(1).await;
    database.ping().await.unwrap();
    assert!(begin_effect(&database, &"x".repeat(20_000)).await.is_err());
    for _ in 0..2 {
        assert!(database.ping().await.unwrap_err().is_outage());
    }

    limit_pages(1_000_000).await;
    database.ping().await.unwrap();
    assert_eq!(
        count(&database, "inbox_pings WHERE length(padding) = 0").await,
        1
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_ping_fails_if_postgres_can_update_a_row_but_gets_no_new_space() {
    let place = TestDatabase::postgres().await;
    let no_room = format!("{}?options[temp_file_limit]=0", place.url());
    let database = open_as(&no_room, shop()).await;
    let tx = begin_effect(&database, "it fits").await.unwrap();
    tx.commit().await.unwrap();
    assert!(database.ping().await.unwrap_err().is_outage());
}
