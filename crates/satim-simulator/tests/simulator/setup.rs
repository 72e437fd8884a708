use axum::body::Body;
use axum::http::{Request, header};
use satim_simulator::{Endpoint, Simulator, cards};
use serde_json::Value;
use tokio::net::TcpListener;
use tower::ServiceExt;

use crate::bench::{Bench, RETURN_URL};

pub(crate) async fn register_without_socket(simulator: &Simulator) -> String {
    let url = format!(
        "{}/register.do?userName=merchant&password=password&amount=5000&returnUrl={RETURN_URL}&orderNumber={}",
        simulator.base_url(),
        simulator.calls().len()
    );
    let request = Request::get(url).body(Body::empty()).unwrap();
    simulator.router().oneshot(request).await.unwrap();
    simulator.orders().pop().unwrap().id
}

#[tokio::test]
async fn without_a_socket_a_seed_repeats_exactly() {
    let run = async |seed| {
        let simulator = Simulator::builder().seed(seed).without_socket();
        let id = register_without_socket(&simulator).await;
        simulator.pay(&id, cards::ACCEPTED).unwrap()
    };
    assert_eq!(run(1).await, run(1).await);
    assert_ne!(run(1).await.id, run(2).await.id);
}

#[tokio::test]
async fn the_form_url_is_on_the_host_that_was_called_unless_a_public_url_is_set() {
    let public = Simulator::builder().public_url("https://pay.example/");
    for (builder, origin) in [
        (Simulator::builder(), "http://gateway:8080/payment/"),
        (public, "https://pay.example/payment/"),
    ] {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = socket.local_addr().unwrap();
        let bench = Bench::of(builder.listener(socket)).await;
        let request = bench
            .http
            .post(format!("http://{address}/payment/rest/register.do"))
            .header(header::HOST, "gateway:8080")
            .body(format!(
                "userName=merchant&password=password&amount=5000&orderNumber=1&returnUrl={RETURN_URL}"
            ));

        let reply: Value = request.send().await.unwrap().json().await.unwrap();
        let form_url = reply["formUrl"].as_str().unwrap();
        assert!(form_url.starts_with(origin), "{form_url}");
    }
}

#[tokio::test]
async fn an_address_in_use_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let builder = Simulator::builder().listen(taken.local_addr().unwrap());
    let error = builder.start().await.unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
}

#[tokio::test]
async fn clones_share_one_gateway_that_outlives_the_first() {
    let first = Bench::start().await;
    let id = first.paid(&[]).await;
    let second = first.clone();
    drop(first);
    assert_eq!(second.ask(Endpoint::Status, &id).await["OrderStatus"], 2);
}
