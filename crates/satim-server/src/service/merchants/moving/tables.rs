//! Every table of the schema, and what an export and a removal do with it.
//!
//! The columns named here are those of the file's format. No name from a file ever reaches SQL.

/// A table whose rows belong to the merchant in `app`.
pub(super) struct Table {
    pub name: &'static str,
    /// The columns that tell one merchant's rows apart, in an order that an index serves.
    key: &'static str,
    /// The columns that a file carries, or none if it leaves the table out. A column holds text,
    /// unless `#` marks it as an integer or `?` as a boolean.
    carried: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Integer,
    Boolean,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub name: &'static str,
    pub kind: Kind,
}

pub(super) const KEYS: &str = "server_api_keys";
pub(super) const ACCOUNTS: &str = "pay_accounts";
pub(super) const PAYMENTS: &str = "pay_payments";
pub(super) const LINKS: &str = "billing_links";
pub(super) const BILLS: &str = "billing_bills";
pub(super) const LETTERS: &str = "server_letters";
pub(super) const EVENTS: &str = "inbox_events";
pub(super) const JOBS: &str = "inbox_jobs";
pub(super) const TRIES: &str = "inbox_attempts";

/// A table comes after those that it refers to. An import fills them in this order, and a removal
/// empties them in the opposite one. Ids that the database gives out are not carried.
pub(super) const TABLES: &[Table] = &[
    carried(KEYS, "id", "id name prefix hash scopes #created_at #expires_at #revoked_at #last_used_at"),
    carried(
        ACCOUNTS,
        "account",
        "account #position secret #issued #confirmed #reuses recovery ?outlived_books",
    ),
    carried("pay_customers", "id", "id fingerprint name email phone words #created_at #used_at"),
    carried(
        PAYMENTS,
        "id",
        "id reference status #amount #amount_captured #amount_refunded currency description language
         capture return_url metadata checkout_token #version #created_at #expires_at #paid_at
         customer_id link_id bill_id items answers success_url failure_url #erased_at",
    ),
    carried(
        "pay_attempts",
        "payment_id #position",
        "payment_id #position id account order_number order_id form_url state refusal message
         approval_code #created_at #approved_at ?live standing funds watch #failing_since
         #restored_at ?set_aside",
    ),
    carried(
        "pay_operations",
        "payment_id #position",
        "payment_id #position id attempt_id kind #amount #requested step message #created_at #sent_at
         funds_before ?may_land ?met_an_error #expected_balance reason lines",
    ),
    carried(
        "pay_reviews",
        "payment_id #position",
        "payment_id #position id attempt_id operation_id reason evidence #created_at closure",
    ),
    carried(
        "pay_history",
        "payment_id #sequence",
        "payment_id #at kind subject state actor detail",
    ),
    carried(
        "pay_takings",
        "day currency #slot",
        "day currency #slot #payments #captured #refunded #reversed",
    ),
    carried(
        "pay_movements",
        "id",
        "id kind #amount currency #at payment_id reference attempt_id order_number order_id
         approval_code ?set_aside ?internal",
    ),
    carried(
        "pay_movement_days",
        "day currency #slot",
        "day currency #slot #payments #reversals #paid #refunded #reversed #set_aside",
    ),
    carried("pay_refusals", "day cause #slot", "day cause #slot #refusals"),
    carried(
        LINKS,
        "id",
        "id token code terms ?paused #places_held #places_sold #payments #amount_collected #created_at
         request first_terms",
    ),
    carried(
        "billing_sales",
        "link_id payment_id",
        "link_id payment_id #places standing #collected request visitor #starts",
    ),
    carried(
        BILLS,
        "id",
        "id reference token status #amount #amount_paid description customer_id language due_on
         import_id payment_id settlement first_terms #version #created_at #closed_at #erased_at
         first_customer_id series_id period repeat next_due_on",
    ),
    carried(
        "billing_imports",
        "id",
        "id name fingerprint #total_rows #done_rows #created #skipped skipped_rows #created_at
         #advanced_at #finished_at",
    ),
    carried("billing_bill_changes", "bill_id #version", "bill_id #version #at deed actor #former_amount"),
    carried("server_preferences", "environment", "?send_receipts remind_days #erase_after_days"),
    carried(
        "server_bill_mails",
        "bill_id occasion",
        "bill_id occasion lane state #tries #silences #asked_at #try_at #ended_at",
    ),
    carried("server_mailings", "environment", "remind_from #restored_at"),
    carried("server_statements", "id", "id source stage file_name first_day last_day #imported_at"),
    carried(
        "server_statement_rows",
        "id",
        "id day kind #amount #stated_commission order_number order_id approval_code label clues
         takings_day state reason #commission #rate #expected movement_day",
    ),
    carried("server_statement_lines", "statement_id row_id", "statement_id row_id #line"),
    carried("server_statement_matches", "movement_id source", "movement_id source row_id"),
    carried("server_statement_layouts", "headers", "headers layout"),
    carried("server_receipt_mails", "payment_id", "payment_id #requested"),
    // Its job finds it again, by the job's payload.
    carried(LETTERS, "payment_id id", "payment_id id fate"),
    carried("inbox_removed_webhooks", "kind", "kind"),
    carried("inbox_feeds", "environment", "#last_position"),
    carried(
        EVENTS,
        "#seq",
        "source source_id id type subject request_id recipients #position #created_at body
         #erased_at",
    ),
    // A job names its event by that event's source and id.
    carried(
        JOBS,
        "#id",
        "kind key event_source event_source_id payload state #priority #run_at #due_by #claims #tries
         #wakes ?applied last_error #created_at #finished_at #timed_at discarded_by #discarded_at",
    ),
    // They follow their job in the file.
    carried(
        TRIES,
        "#job #claim",
        "#claim #started_at #duration_ms #status error excerpt",
    ),
    // The file has these as settings, which an import checks and stores anew.
    left_out("server_secrets", "name"),
    left_out("server_webhooks", "name"),
    left_out("inbox_webhooks", "kind"),
    // Opening the database has emptied it.
    left_out("pay_unbooked", "payment_id"),
    // Storing a payment fills these.
    left_out("pay_search_queue", "id"),
    left_out("pay_search_blocks", "last_id"),
    // The new service tells of the troubles that it finds.
    left_out("server_alerts", "environment"),
    left_out("server_alert_mails", "recipient #version"),
    // These are of use for minutes, and only to the service that wrote them.
    left_out("server_captchas", "payment_id"),
    left_out("server_spent_captchas", "#expires_at"),
    left_out("billing_uploads", "id"),
    left_out("billing_upload_pieces", "upload_id #start"),
    left_out("server_statement_locks", "environment"),
    left_out("inbox_pings", "environment"),
];

const fn carried(name: &'static str, key: &'static str, carried: &'static str) -> Table {
    Table { name, key, carried }
}

const fn left_out(name: &'static str, key: &'static str) -> Table {
    carried(name, key, "")
}

impl Table {
    pub(super) fn is_carried(&self) -> bool {
        !self.carried.is_empty()
    }

    pub(super) fn columns(&self) -> Vec<Column> {
        columns(self.carried)
    }

    pub(super) fn key(&self) -> Vec<Column> {
        columns(self.key)
    }

    /// The condition that keeps to one merchant, with `$1` and `$2`.
    pub(super) fn ours(&self) -> &'static str {
        // All apps share these tables' keys. The `|| ''` keeps the planner on the key, where an
        // index that begins with the app would have it sort the merchant's rows for every page.
        match self.name {
            EVENTS | JOBS | TRIES => "app || '' = $1 AND environment || '' = $2",
            _ => "app = $1 AND environment = $2",
        }
    }
}

/// The service's own jobs, which prune or write to operators, are stored under a merchant's name.
pub(super) fn is_the_services_job(kind: &str) -> bool {
    kind.starts_with("inbox:") || ["operator_mail", "alert_mail", "heartbeat"].contains(&kind)
}

pub(super) fn names(columns: &[Column]) -> String {
    Vec::from_iter(columns.iter().map(|it| it.name)).join(", ")
}

fn columns(list: &'static str) -> Vec<Column> {
    let column = |word: &'static str| {
        let (name, kind) = match word.split_at(1) {
            ("#", name) => (name, Kind::Integer),
            ("?", name) => (name, Kind::Boolean),
            _ => (word, Kind::Text),
        };
        Column { name, kind }
    };
    list.split_whitespace().map(column).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use satim_inbox::{Database, Environment, Scope};

    use super::*;

    /// They belong to the service, so no file holds any of their rows.
    const THE_SERVICES: &str = "
        inbox_migrations pay_migrations billing_migrations server_migrations server_services server_merchants
        server_audit server_keys server_sessions server_login_tries server_login_rules
        server_operators server_roles server_operator_links server_link_requests server_totps
        server_recovery_codes server_terminals server_mail_pace";
    /// An import gives these their values, as it does `app` and `environment`.
    const MADE_ANEW: &str = "
        pay_history.sequence server_letters.job_id inbox_feeds.epoch inbox_events.seq inbox_jobs.id
        inbox_jobs.event inbox_attempts.job server_mailings.turn_at server_mailings.turn_taken_at";

    #[tokio::test]
    async fn every_table_and_column_is_carried_or_deliberately_left_out() {
        let file = testkit::TestDatabase::sqlite();
        let scope = Scope::new("shop", Environment::Test).unwrap();
        let database = Database::open(file.url(), scope).await.unwrap();
        satim_payments::migrate(&database).await.unwrap();
        satim_billing::migrate(&database).await.unwrap();
        crate::service::tables::migrate(&database).await.unwrap();
        let schema = database.query(
            "SELECT t.name AS table_name, c.name AS column_name
             FROM sqlite_master AS t, pragma_table_info(t.name) AS c
             WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' AND c.name NOT IN ('app', 'environment')",
        );
        let mut undecided = BTreeSet::new();
        for row in schema.all().await.unwrap() {
            let [table, column] =
                ["table_name", "column_name"].map(|it| row.get::<String>(it).unwrap());
            let name = format!("{table}.{column}");
            let is_decided = match TABLES.iter().find(|it| it.name == table) {
                Some(table) if table.is_carried() => {
                    table.columns().iter().any(|it| it.name == column)
                        || MADE_ANEW.split_whitespace().any(|it| it == name)
                }
                Some(_) => true,
                None => THE_SERVICES.split_whitespace().any(|it| it == table),
            };
            undecided.extend((!is_decided).then_some(name));
        }
        assert!(undecided.is_empty(), "{undecided:?}");
    }
}
