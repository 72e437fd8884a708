//! The apps on one pool share commits and statements, and nothing else (J2).

use futures_util::future::join_all;
use jiff::civil::date;
use satim_inbox::{Claim, Clock, Database, Outbox};
use satim_payments::{Capture, NewPayment, PaymentId, Period, Status};
use satim_simulator::{Login, Simulator, cards};
use testkit::{TestDatabase, eventually};

use crate::meter::Meter;
use crate::shop::{Shop, client, client_of, dinars, opening_time, simulator};

async fn merchant(database: &Database, gateway: &Simulator, app: &str) -> Shop {
    let login = Login::new(app, "password", "E000000002");
    gateway.add_login(login.clone());
    let outbox = Outbox::new(database.for_app(app).unwrap());
    Shop::assemble(outbox, client_of(gateway, &login), gateway.clone()).await
}

/// Another app with the same key, ids, references and orders, as after an import.
async fn twin_of(shop: &Shop, gateway: &Simulator) -> Shop {
    let database = shop.outbox.database();
    let mut tx = database.begin().await.unwrap();
    for table in ["pay_accounts", "pay_payments", "pay_attempts"] {
        for sql in [
            format!("CREATE TEMPORARY TABLE copied AS SELECT * FROM {table}"),
            "UPDATE copied SET app = 'twin'".into(),
            format!("INSERT INTO {table} SELECT * FROM copied"),
            "DROP TABLE copied".into(),
        ] {
            tx.query(sql).execute().await.unwrap();
        }
    }
    tx.commit().await.unwrap();
    let outbox = Outbox::new(database.for_app("twin").unwrap());
    Shop::assemble(outbox, client(gateway), gateway.clone()).await
}

async fn claims(shops: &[&Shop]) -> Vec<Claim> {
    let claims = join_all(shops.iter().map(|shop| shop.worker.claim())).await;
    claims.into_iter().flat_map(Result::unwrap).collect()
}

async fn takings(shop: &Shop) -> u64 {
    let today = Period::new(date(2027, 3, 1), date(2027, 3, 1)).unwrap();
    let days = shop.payments.day_totals(today).await.unwrap();
    days.iter().map(|day| day.payments).sum()
}

/// Takes one payment for each of `sellers`, all at once. Gives the commits of each step.
async fn commits_to_sell(meter: &Meter, sellers: &[&Shop]) -> [i64; 4] {
    let before = meter.commits().await;
    let create = async |(index, shop): (usize, &&Shop)| {
        shop.create(&format!("sale-{index}"), Capture::Automatic)
            .await
    };
    let ids = join_all(sellers.iter().enumerate().map(create)).await;
    let sales = || sellers.iter().zip(&ids);
    let created = meter.commits().await;
    for page in join_all(sales().map(|(shop, id)| shop.payments.start_attempt(id))).await {
        let order = page.unwrap().order_id;
        sellers[0]
            .gateway
            .pay(order.as_str(), cards::ACCEPTED)
            .unwrap();
    }
    let clicked = meter.commits().await;
    join_all(sales().map(|(shop, id)| shop.payments.sync(id))).await;
    let hinted = meter.commits().await;
    let claims = claims(sellers).await;
    let claimed = meter.commits().await;
    join_all(claims.into_iter().map(Claim::run)).await;
    let paid = meter.commits().await;
    for (shop, id) in sales() {
        assert_eq!(shop.events(id).await, ["paid"]);
    }
    [
        created - before,
        clicked - created,
        hinted - clicked,
        paid - claimed,
    ]
}

/// On one thread, requests that are made together are all in line before the writer runs.
macro_rules! on_both_engines_and_one_thread {
    ($(async fn $name:ident($place:ident: &TestDatabase) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn run($place: &TestDatabase) $body

            #[tokio::test]
            async fn sqlite() {
                run(&TestDatabase::sqlite()).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
            async fn postgres() {
                run(&TestDatabase::postgres().await).await;
            }
        }
    )*};
}

on_both_engines_and_one_thread!(
    async fn many_merchants_share_commits_and_statements_as_one_does(place: &TestDatabase) {
        const SALES: usize = 30;
        let (meter, gateway) = (Meter::open(place).await, simulator().await);
        let database = meter
            .database
            .clone()
            .with_clock(Clock::manual(opening_time()));
        let alone = merchant(&database, &gateway, "alone").await;
        let mut shops = Vec::new();
        for index in 0..SALES {
            shops.push(merchant(&database, &gateway, &format!("shop-{index}")).await);
        }
        meter.count_commits().await;

        // Writers of their own would make 30 commits at each step, and 60 for the clicks.
        for sellers in [vec![&alone; SALES], shops.iter().collect()] {
            let [creating, clicking, hinting, paying] = commits_to_sell(&meter, &sellers).await;
            assert!((1..=2).contains(&creating), "{creating}");
            assert!((2..=15).contains(&clicking), "{clicking}");
            assert!((1..=2).contains(&hinting), "{hinting}");
            assert!((1..=15).contains(&paying), "{paying}");
        }
        if place.is_postgres() {
            assert_eq!(meter.most_writes_to_a_table_in_a_commit().await, 1);
        }

        // A known app opens again without the writer.
        let before = meter.commits().await;
        merchant(&database, &gateway, "alone").await;
        assert_eq!(meter.commits().await, before);
    }

    async fn j2_equal_ids_and_orders_stay_apart_in_one_commit(place: &TestDatabase) {
        let shop = Shop::open(place).await;
        let (both, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let (ours, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let unpaid = shop.create("unpaid", Capture::Automatic).await;
        let twin = twin_of(&shop, &shop.gateway).await;

        let (hints, cancelled, hinted) = tokio::join!(
            join_all(
                [(&shop, &both), (&twin, &both), (&shop, &ours)]
                    .map(|(it, id)| it.payments.sync(id))
            ),
            twin.payments.cancel(&unpaid, None),
            shop.payments.sync(&unpaid),
        );
        assert!(hints.iter().all(Result::is_ok) && cancelled.is_ok() && hinted.is_ok());
        join_all(claims(&[&shop, &twin]).await.into_iter().map(Claim::run)).await;

        let events =
            async |it: &Shop| join_all([&both, &ours, &unpaid].map(|id| it.events(id))).await;
        assert_eq!(events(&shop).await, [vec!["paid"], vec!["paid"], vec![]]);
        assert_eq!(
            events(&twin).await,
            [vec!["paid"], vec![], vec!["cancelled"]]
        );
        assert_eq!((takings(&shop).await, takings(&twin).await), (2, 1));
        assert_eq!(shop.get(&unpaid).await.status, Status::Open);
        assert_eq!(twin.get(&ours).await.status, Status::Open);
        let told = &twin.outbox.timeline(both.as_str()).await.unwrap()[0].event;
        assert!(told.body().contains(r#""merchant":"twin""#));

        // The reference is free again only where its payment was cancelled.
        let again = [&shop, &twin].map(|it| it.create("unpaid", Capture::Automatic));
        let again = join_all(again).await;
        assert!(again[0] == unpaid && again[1] != unpaid);
    }

    async fn j2_clicks_that_share_a_commit_draw_from_their_own_counters(place: &TestDatabase) {
        let shop = Shop::open(place).await;
        let ids = join_all(["a", "b", "c"].map(|it| shop.create(it, Capture::Automatic))).await;
        let twin = twin_of(&shop, &simulator().await).await;
        let clicks = [(&shop, 0), (&twin, 0), (&shop, 1), (&shop, 2), (&twin, 1)];
        let click = |(it, index): (&'_ Shop, usize)| (it.payments.clone(), ids[index].clone());
        let pages = clicks
            .map(click)
            .map(async |(it, id)| it.start_attempt(&id).await);
        assert!(join_all(pages).await.iter().all(Result::is_ok));

        for (it, orders) in [(&shop, 3), (&twin, 2)] {
            let sql = "SELECT issued FROM pay_accounts WHERE app = $1 AND environment = $2";
            let counter = it.outbox.database().scoped(sql).one().await.unwrap();
            assert_eq!(counter.get::<i64>("issued").unwrap(), orders);
            assert_eq!(it.gateway.orders().len() as i64, orders);
            let order = it.get(&ids[0]).await.attempts[0].order_id.clone().unwrap();
            assert!(it.gateway.order(order.as_str()).is_some());
        }
        assert!(twin.get(&ids[2]).await.attempts.is_empty());
    }

    async fn what_the_database_refuses_of_one_merchant_fails_no_neighbour(place: &TestDatabase) {
        let shop = Shop::open(place).await;
        let database = shop.outbox.database();
        let broken = merchant(database, &shop.gateway, "broken").await;
        let ids = join_all([&shop, &broken].map(|it| it.create("a", Capture::Automatic))).await;
        let refusal = match place.is_postgres() {
            true => "ALTER TABLE pay_history ADD CHECK (app <> 'broken') NOT VALID",
            false => {
                "CREATE TRIGGER refuse BEFORE INSERT ON pay_history WHEN new.app = 'broken'
                      BEGIN SELECT RAISE(ABORT, 'refused'); END"
            }
        };
        database.query(refusal).execute().await.unwrap();

        let (theirs, ours) = tokio::join!(
            broken.payments.cancel(&ids[1], None),
            shop.payments.cancel(&ids[0], None)
        );
        assert!(theirs.is_err());
        assert_eq!(ours.unwrap().status, Status::Cancelled);
        let create =
            [&broken, &shop].map(|it| it.payments.create(NewPayment::new("b", dinars(1000))));
        let stored: Vec<_> = join_all(create).await.iter().map(Result::is_ok).collect();
        assert_eq!(stored, [false, true]);
    }

    async fn one_merchants_flood_gets_no_other_refused(place: &TestDatabase) {
        let shop = Shop::open(place).await;
        let flooder = merchant(shop.outbox.database(), &shop.gateway, "flooder").await;
        let ours = shop.create("a", Capture::Automatic).await;
        let unknown: PaymentId = format!("pay_{:032}", 0).parse().unwrap();

        // The writer cannot run before this task waits, so the line fills.
        let ask = || Box::pin(flooder.payments.sync(&unknown));
        let mut flood: Vec<_> = (0..4096).map(|_| ask()).collect();
        for request in &mut flood {
            assert!(futures_util::FutureExt::now_or_never(request).is_none());
        }
        let refusal = ask().await.unwrap_err();
        assert!(refusal.to_string().contains("MAX_WAITING"), "{refusal}");

        shop.payments.sync(&ours).await.unwrap();
        drop(flood);
    }
);

/// Whichever app's click came first, the group waits for the first app with no other account locked.
#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn j9_a_group_locks_the_accounts_in_the_order_of_their_apps() {
    let place = TestDatabase::postgres().await;
    let shop = Shop::open(&place).await;
    let database = shop.outbox.database();
    let last = merchant(database, &shop.gateway, "z").await;
    let first = merchant(database, &shop.gateway, "a").await;
    let ids = join_all([&last, &first].map(|it| it.create("a", Capture::Automatic))).await;
    let lock = "SELECT app FROM pay_accounts WHERE app = $1 FOR UPDATE NOWAIT";
    let mut other_instance = database.begin().await.unwrap();
    other_instance.query(lock).bind("a").one().await.unwrap();

    let goes_on = async {
        eventually("the clicks wait", || async {
            let waiting = database.query(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
            );
            waiting.optional().await.unwrap().is_some()
        })
        .await;
        other_instance.query(lock).bind("z").one().await.unwrap();
        other_instance.commit().await.unwrap();
    };
    let clicks =
        [(&last, &ids[0]), (&first, &ids[1])].map(|(it, id)| it.payments.start_attempt(id));
    let (pages, ()) = tokio::join!(join_all(clicks), goes_on);
    assert!(pages.iter().all(Result::is_ok));
}
