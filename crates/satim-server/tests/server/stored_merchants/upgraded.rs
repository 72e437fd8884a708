//! A shop of the first release, which becomes an agency.

use reqwest::Method;
use satim_simulator::Simulator;
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Folder, Reply, Server, text};
use crate::stored_data::{fixtures, load};

on_both_engines!(
    async fn old_links_and_keys_work_alone_and_beside_other_merchants(database: &TestDatabase) {
        load(database, &fixtures().join("1")).await;
        let gateway = Simulator::start().await.unwrap();
        let folder = Folder::new(database).with_encryption_key().with(&format!(
            "public_url = 'http://127.0.0.1:8080'
             shop.name = 'The first shop'
             gateway = {{ base_url = '{}', username = 'u', password = 'p', terminal_id = 'E1' }}",
            gateway.base_url()
        ));
        for has_neighbours in [false, true] {
            if has_neighbours {
                assert_eq!(folder.apply("books", &gateway, "").await.code, 0);
            }
            let server = Server::start(folder.command(&["serve", "--no-worker"])).await;
            // These were written by the release, and hold its links.
            let events = server.events().await;
            let paid = events
                .iter()
                .find(|it| it["type"] == "payment.paid")
                .unwrap();
            let link = text(&paid["data"], "checkout_url").replace("http://127.0.0.1:8080", "");
            for page in ["", "/result", "/receipt"] {
                let page = Reply::to(server.request(Method::GET, &format!("{link}{page}"))).await;
                assert_eq!(page.status, 200);
                let order_number = text(&paid["data"]["attempts"][0], "order_number");
                assert!(
                    page.text().contains("The first shop") && page.text().contains(order_number)
                );
            }
            server.kill().await;
        }
    }
);
