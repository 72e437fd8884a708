//! The OpenAPI document keeps all that the last release promised.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use testkit::{read_file, repository_root};

use crate::harness::{codes_in_manual, listed_codes, openapi};

/// Each is a sentence that a client may rely on.
type Promises = BTreeSet<String>;

const DEMANDS: &str = " demands ";
const LIMITS: [&str; 5] = ["minLength", "maxLength", "minimum", "maximum", "pattern"];

#[test]
#[ignore = "needs git, and the history up to the last release"]
fn no_released_route_field_or_error_code_is_lost() {
    let released: Value = serde_json::from_str(&released_file("docs/openapi.json")).unwrap();
    let mut lost = lost(&released, openapi());
    // The first release lists its codes in its manual alone.
    if listed_codes(&released).is_empty() {
        let manual = released_file("docs/api.md");
        let codes = codes_in_manual(&manual);
        assert!(codes.contains("not_found"));
        lost.extend(
            (&codes - &listed_codes(openapi()))
                .into_iter()
                .map(str::to_owned),
        );
    }
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn each_kind_of_loss_is_noticed_and_an_addition_is_not() {
    let schema = |path| format!("/components/schemas/{path}");
    for (place, value, sign) in [
        ("/paths/~1v1~1events".into(), json!({}), "get /v1/events"),
        (
            "/paths/~1v1~1jobs/get/parameters".into(),
            json!([]),
            "cursor",
        ),
        ("/webhooks/payment.paid".into(), json!({}), "payment.paid"),
        (
            schema("Evidence/properties"),
            json!({}),
            "review.evidence.status",
        ),
        (
            schema("Attempt/required"),
            json!([]),
            "attempts[].id is always there",
        ),
        (
            schema("Payment/properties/version/type"),
            json!("string"),
            "version is \"integer\"",
        ),
        (
            schema("Payment/properties/reference/type"),
            json!(["string", "null"]),
            "reference is never null",
        ),
        (schema("Status/enum"), json!(["open"]), "may be \"paid\""),
        (
            schema("OperationStatus/enum"),
            json!(["pending"]),
            "operations[].status may be \"failed\"",
        ),
        (
            schema("PaymentRequest/required"),
            json!(["language"]),
            "language may be left out",
        ),
        (
            schema("PaymentRequest/required"),
            json!(["reference", "amount", "new"]),
            "demands \"new\"",
        ),
        (
            schema("PaymentRequest/properties/reference/maxLength"),
            json!(5),
            "demands maxLength 5",
        ),
        (
            schema("Problem/properties/code/x-extensible-enum"),
            json!([]),
            "waiting_period",
        ),
    ] {
        let mut poorer = openapi().clone();
        *poorer.pointer_mut(&place).unwrap() = value;
        let lost = lost(openapi(), &poorer);
        assert!(
            lost.iter().any(|it| it.contains(sign)),
            "{place}: {lost:#?}"
        );
    }
    let mut richer = openapi().clone();
    richer["components"]["schemas"]["Payment"]["properties"]["new"] = json!({ "type": "string" });
    assert_eq!(lost(openapi(), &richer), Promises::new());
}

fn released_file(path: &str) -> String {
    let name = format!("{}:{path}", read_file(".ci/released").trim());
    let mut git = Command::new("git");
    let shown = git
        .args(["show", &name])
        .current_dir(repository_root())
        .output()
        .unwrap();
    assert!(shown.status.success(), "git cannot show {name}");
    String::from_utf8(shown.stdout).unwrap()
}

fn lost(before: &Value, after: &Value) -> Promises {
    let (before, after) = (promises(before), promises(after));
    // A new demand breaks a client too, unless it is part of something that no client sends yet.
    let is_demand = |promise: &&String| {
        let owner = promise.split_once(DEMANDS).map(|(owner, _)| owner);
        owner.is_some_and(|owner| before.contains(owner))
    };
    let demands = after.difference(&before).filter(is_demand);
    let dropped = before.difference(&after).filter(|it| !it.contains(DEMANDS));
    dropped.chain(demands).cloned().collect()
}

fn promises(document: &Value) -> Promises {
    let codes = listed_codes(document).into_iter();
    let mut reader = Reader {
        document,
        promises: codes.map(|code| format!("error code {code}")).collect(),
    };
    for (group, request) in [("paths", Sender::Shop), ("webhooks", Sender::Satim)] {
        for (path, methods) in entries(&document[group]) {
            for (method, operation) in entries(methods) {
                reader.operation(&format!("{method} {path}"), operation, request);
            }
        }
    }
    reader.promises
}

#[derive(Clone, Copy, PartialEq)]
enum Sender {
    Shop,
    Satim,
}

struct Reader<'a> {
    document: &'a Value,
    promises: Promises,
}

impl Reader<'_> {
    fn operation(&mut self, route: &str, operation: &Value, request: Sender) {
        self.promises.insert(route.into());
        for parameter in items(&operation["parameters"]) {
            if request == Sender::Shop && parameter["required"] == true {
                self.promises
                    .insert(format!("{route}{DEMANDS}{}", parameter["name"]));
            }
            let place = format!("{route} {} {}", parameter["in"], parameter["name"]);
            self.field(
                &place,
                &parameter["schema"],
                parameter["required"] == true,
                request,
            );
        }
        self.body(
            &format!("{route} request"),
            &operation["requestBody"],
            request,
        );
        for (status, response) in entries(&operation["responses"]) {
            self.body(&format!("{route} {status}"), response, Sender::Satim);
        }
    }

    fn body(&mut self, place: &str, body: &Value, sender: Sender) {
        self.promises.insert(place.into());
        for (media_type, content) in entries(&body["content"]) {
            self.field(
                &format!("{place} {media_type}"),
                &content["schema"],
                true,
                sender,
            );
        }
    }

    fn field(&mut self, place: &str, schema: &Value, is_required: bool, sender: Sender) {
        self.promises.insert(place.into());
        self.schema(place, schema, sender);
        let may_be_null = self.promises.contains(&format!("{place} is \"null\""));
        let promises = [
            (sender == Sender::Shop && !is_required, "may be left out"),
            (sender == Sender::Satim && is_required, "is always there"),
            (sender == Sender::Satim && !may_be_null, "is never null"),
        ];
        let made = promises.iter().filter(|(holds, _)| *holds);
        self.promises
            .extend(made.map(|(_, promise)| format!("{place} {promise}")));
    }

    fn schema(&mut self, place: &str, schema: &Value, sender: Sender) {
        if let Some(reference) = schema["$ref"].as_str() {
            self.schema(
                place,
                self.document.pointer(&reference[1..]).unwrap(),
                sender,
            );
        }
        for choice in ["oneOf", "anyOf", "allOf"]
            .iter()
            .flat_map(|it| items(&schema[it]))
        {
            self.schema(place, choice, sender);
        }
        let types = items(&schema["type"])
            .chain([&schema["type"]])
            .filter(|it| it.is_string());
        self.promises
            .extend(types.map(|name| format!("{place} is {name}")));
        self.promises
            .extend(items(&schema["enum"]).map(|value| format!("{place} may be {value}")));
        if sender == Sender::Shop {
            let limits = LIMITS
                .iter()
                .filter_map(|name| Some(format!("{name} {}", schema.get(name)?)));
            let demands = limits.chain(items(&schema["required"]).map(Value::to_string));
            self.promises
                .extend(demands.map(|demand| format!("{place}{DEMANDS}{demand}")));
        }
        if let Some(item) = schema.get("items") {
            self.schema(&format!("{place}[]"), item, sender);
        }
        for (name, property) in entries(&schema["properties"]) {
            let is_required = items(&schema["required"]).any(|it| it == name);
            self.field(&format!("{place}.{name}"), property, is_required, sender);
        }
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
