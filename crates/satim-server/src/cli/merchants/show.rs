//! `merchants list` and `merchants show`. Neither prints a credential.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use crate::cli::layout::{Table, time};
use crate::cli::{Output, output};
use crate::service::Service;
use crate::service::merchants::{Record, Status};

#[derive(Serialize)]
struct Line {
    name: String,
    shop: String,
    status: Status,
    /// `settings` or `database`.
    source: &'static str,
    created_at: Option<Timestamp>,
}

#[derive(Serialize)]
struct Details {
    #[serde(flatten)]
    line: Line,
    public_url: String,
    gateway: Option<String>,
    former_accounts: usize,
    webhooks: Vec<String>,
}

impl Line {
    fn of_home(service: &Service) -> Self {
        let status = service.listing().get(service.name()).map(|it| it.status);
        Self {
            name: service.name().into(),
            shop: service.settings.shop.name.clone(),
            status: status.unwrap_or(Status::Active),
            source: "settings",
            created_at: None,
        }
    }

    fn of_stored(record: &Record) -> Self {
        Self {
            name: record.name.clone(),
            shop: record.title.clone(),
            status: record.status,
            source: "database",
            created_at: Some(record.created_at),
        }
    }
}

pub(super) async fn list(service: &Service, output: Output) -> anyhow::Result<()> {
    let mut lines = vec![Line::of_home(service)];
    lines.extend(service.listing().stored().map(Line::of_stored));
    for record in service.moving_merchants().await? {
        lines.push(Line::of_stored(&record));
        record
            .stage
            .inspect(|stage| output::warn(stage.advice(&record.name)));
    }
    let mut table = Table::headed(&["NAME", "STATUS", "ADDED", "SHOP"]);
    for line in &lines {
        let added = line.created_at.map_or("in the settings".into(), time);
        table.row(&[&line.name, &line.status, &added, &line.shop]);
    }
    Ok(output.print(&json!({ "data": lines }), table)?)
}

pub(super) async fn one(
    service: &Service,
    name: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let merchant = service.chosen_merchant(name).await?;
    let listing = service.listing();
    let record = listing.get(merchant.name()).filter(|_| !merchant.is_home);
    let webhooks = merchant.outbox.webhooks().iter();
    let details = Details {
        line: record.map_or_else(|| Line::of_home(service), Line::of_stored),
        public_url: merchant.settings.public_url(),
        gateway: (merchant.gateway.as_ref()).map(|it| it.client.base_url().into()),
        former_accounts: (merchant.settings.gateway.as_ref()).map_or(0, |it| it.former.len()),
        webhooks: webhooks.map(|it| it.name().into()).collect(),
    };
    let (mut table, line) = (Table::default(), &details.line);
    table.fact("Name", Some(&line.name));
    table.fact("Shop", Some(&line.shop));
    table.fact("Status", Some(line.status));
    table.fact("Added", line.created_at.map(time));
    table.fact("Checkout address", Some(&details.public_url));
    table.fact("Gateway", details.gateway.as_ref());
    table.fact(
        "Former accounts",
        Some(details.former_accounts).filter(|it| *it > 0),
    );
    table.fact(
        "Webhooks",
        Some(details.webhooks.join(", ")).filter(|it| !it.is_empty()),
    );
    Ok(output.print(&details, table)?)
}
