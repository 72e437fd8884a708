//! Questions about apps that need no open [`Payments`](crate::Payments), and so no gateway login.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::ToSpan;
use jiff::civil::Date;
use satim_inbox::{Database, Engine, Row};

use super::OURS;
use super::movements::{read_sums, sum_columns};
use super::totals::{attention_columns, read_attention};
use crate::Error;
use crate::model::{AppOverview, Sums, Takings, Unsettled};

/// Going through every attempt of an app takes far longer than a statement is usually given.
const WHOLE_APP_TIMEOUT: Duration = Duration::from_secs(600);
/// Every app that has opened its payments has an account. `$1` is the environment.
const APPS: &str = "(SELECT app, COUNT(recovery) AS searches FROM pay_accounts
    WHERE environment = $1 GROUP BY app) AS apps";
const OF_EACH_APP: &str = "app = apps.app AND environment = $1";

/// The app, in the database's environment, that has the payment with this checkout token.
///
/// # Errors
/// If the database fails.
pub async fn app_of_checkout_token(
    database: &Database,
    token: &str,
) -> Result<Option<String>, Error> {
    if !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(None);
    }
    let query = database
        .query("SELECT app FROM pay_payments WHERE checkout_token = $1 AND environment = $2")
        .planned_once();
    let environment = database.scope().environment().as_str();
    let owners = query.bind(token).bind(environment).all().await?;
    // Only a copy of an app under another name shares a token. Every instance must choose alike.
    let owners = owners.iter().map(|row| row.get::<String>("app"));
    Ok(owners.collect::<Result<Vec<_>, _>>()?.into_iter().min())
}

/// Every app of the database's environment that has ever opened its payments, by name.
/// It reads running totals and small indexes, so the number of payments does not matter.
///
/// # Errors
/// If the database fails.
pub async fn overview_of_apps(
    database: &Database,
    today: Date,
) -> Result<BTreeMap<String, AppOverview>, Error> {
    let environment = database.scope().environment().as_str();
    let attention = attention_columns(OF_EACH_APP);
    let apps = database.query(format!("SELECT app, searches, {attention} FROM {APPS}"));
    let mut overviews = BTreeMap::new();
    for row in apps.bind(environment).all().await? {
        let overview = AppOverview {
            today: Vec::new(),
            last_30_days: Vec::new(),
            attention: read_attention(&row)?,
            is_recovering: row.get::<u64>("searches")? > 0,
        };
        overviews.insert(row.get::<String>("app")?, overview);
    }

    let takings = database.query(takings_sql(database.engine()));
    let takings = takings
        .bind(environment)
        .bind(today.saturating_sub(29.days()).to_string())
        .bind(today.to_string());
    for row in takings.all().await? {
        if let Some(overview) = overviews.get_mut(&row.get::<String>("app")?) {
            overview.today.extend(read_takings(&row, "today_")?);
            overview.last_30_days.extend(read_takings(&row, "month_")?);
        }
    }
    Ok(overviews)
}

/// It goes app by app, so that each reads its own days from `$2` to `$3`, and no older ones.
fn takings_sql(engine: Engine) -> String {
    let days = match engine {
        Engine::Postgres => format!(
            "LATERAL (SELECT * FROM pay_movement_days
             WHERE {OF_EACH_APP} AND day BETWEEN $2 AND $3 OFFSET 0) AS days"
        ),
        _ => "pay_movement_days AS days
              ON days.app = apps.app AND environment = $1 AND day BETWEEN $2 AND $3"
            .into(),
    };
    format!(
        "SELECT apps.app AS app, currency, {}, {} FROM {APPS} CROSS JOIN {days}
         GROUP BY apps.app, currency ORDER BY currency",
        sum_columns("today_", "day = $3"),
        sum_columns("month_", "TRUE")
    )
}

fn read_takings(row: &Row, span: &str) -> Result<Option<Takings>, Error> {
    let takings = Takings {
        currency: row.get("currency")?,
        sums: read_sums(row, span)?,
    };
    Ok(Some(takings).filter(|it| it.sums != Sums::default()))
}

/// What forbids removing the books of the database's app, as one moment saw them.
/// It reads every attempt of that app.
///
/// # Errors
/// If the database fails.
pub async fn unsettled(database: &Database) -> Result<Unsettled, Error> {
    // A quotation mark inside a JSON text is escaped, so no text from the gateway can match these.
    let counts = database.scoped(format!(
        r#"SELECT {},
            (SELECT COUNT(*) FROM pay_operations
             WHERE {OURS} AND step NOT IN ('succeeded', 'failed')) AS open_operations,
            (SELECT COUNT(recovery) FROM pay_accounts WHERE {OURS}) AS searches,
            COUNT(DISTINCT CASE WHEN (live AND order_id IS NULL) OR (order_id IS NOT NULL
                AND approved_at IS NULL AND watch NOT LIKE '%"next_read_at":null%')
                THEN payment_id END) AS payable,
            COUNT(CASE WHEN funds LIKE '%"held"%' THEN 1 END) AS holds,
            COUNT(CASE WHEN watch LIKE '%"owes_acknowledgement":true%' THEN 1 END) AS unacknowledged
           FROM pay_attempts WHERE {OURS}"#,
        attention_columns(OURS)
    ));
    let counts = counts.timeout(WHOLE_APP_TIMEOUT).one().await?;
    let attention = read_attention(&counts)?;
    Ok(Unsettled {
        payable_payments: counts.get("payable")?,
        holds: counts.get("holds")?,
        open_operations: counts.get("open_operations")?,
        open_reviews: attention.open_reviews,
        charges_set_aside: attention.charges_set_aside,
        unacknowledged_orders: counts.get("unacknowledged")?,
        unreadable_attempts: attention.unreadable_attempts,
        is_recovering: counts.get::<u64>("searches")? > 0,
    })
}
