use satim::Capability::*;
use satim::{CircuitState, Client, Credentials, Endpoint, Environment, ErrorKind};
use satim_simulator::{Access, TERMINAL_ID, USERNAME};

use crate::bench::{failure, gateway};
use crate::script::{http, scripted};

#[tokio::test]
async fn a_terminal_with_few_rights_is_not_taken_for_bad_credentials() {
    for (access, optional) in [
        (Access::Allowed, Available),
        (Access::Denied, NotPermitted),
        (Access::Absent, Unavailable),
    ] {
        let (gateway, client) = gateway().await;
        gateway.switch(|switches| switches.undocumented_endpoints = access);
        let found = client.check_capabilities().await.unwrap();
        for endpoint in [
            Endpoint::Status,
            Endpoint::StatusExtended,
            Endpoint::Deposit,
            Endpoint::Reverse,
            Endpoint::Decline,
        ] {
            assert_eq!(found.get(endpoint), optional, "{endpoint}");
        }
        assert_eq!(
            (found.get(Endpoint::Refund), found.get(Endpoint::Register)),
            (Available, Unknown)
        );
        assert!(gateway.orders().is_empty());
    }
}

#[tokio::test]
async fn bad_credentials_stop_the_check() {
    let (gateway, _) = gateway().await;
    let credentials = Credentials::new(USERNAME, "wrong", TERMINAL_ID).unwrap();
    let client = Client::builder(Environment::Test, credentials)
        .base_url(gateway.base_url())
        .build()
        .unwrap();
    assert_eq!(
        failure(client.check_capabilities().await).0,
        ErrorKind::InvalidCredentials
    );
    assert_eq!(gateway.calls().len(), 2);
}

#[tokio::test]
async fn a_server_that_is_not_the_gateway_does_not_pass_for_good_credentials() {
    let (_, client) = scripted([http(200, r#"{"message": "Welcome"}"#)]);
    assert_eq!(
        failure(client.check_capabilities().await).0,
        ErrorKind::Parse
    );
}

#[tokio::test]
async fn each_answer_has_its_meaning_and_none_opens_the_circuit() {
    let code = |code: u8| http(200, format!("{{\"errorCode\": {code}}}"));
    let available = [0, 1, 3, 4, 6, 7].map(|number| (code(number), Available));
    let others = [
        (code(5), NotPermitted),
        (http(403, ""), NotPermitted),
        (code(2), Unknown),
        (http(500, ""), Unknown),
        (http(200, ""), Unknown),
        (http(200, "{}"), Unknown),
    ];
    for (step, capability) in available.into_iter().chain(others) {
        let (script, client) = scripted([code(6), step]);
        let found = client.check_capabilities().await.unwrap();
        assert_eq!(
            found
                .iter()
                .skip(1)
                .map(|(_, found)| found)
                .collect::<Vec<_>>(),
            [capability; 5]
        );
        assert_eq!(
            (client.circuit_state(), script.sent().len()),
            (CircuitState::Closed, 6)
        );
        assert!(
            script
                .sent()
                .iter()
                .all(|sent| sent.form["orderId"] == "00000000-0000-0000-0000-000000000000")
        );
    }
}
