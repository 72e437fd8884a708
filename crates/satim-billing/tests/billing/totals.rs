//! Totals and filters.

use satim_billing::{BillFilter, BillSearch, BillStatus, NewBill, Settlement};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use crate::school::{School, dinars, minutes};

on_both_engines!(
    async fn the_totals_and_the_filters_agree_on_where_each_bill_stands(database: &TestDatabase) {
        let school = School::open(database).await;
        let billing = &school.billing;
        let mut bills = Vec::new();
        for (reference, amount, due_on, import) in [
            ("late", 100, "2027-02-28", Some("imp_1")),
            ("today", 200, "2027-03-01", Some("imp_1")),
            ("100%_Undated", 400, "", None),
            ("paid", 800, "2027-02-01", Some("imp_2")),
            ("settled", 1600, "2027-02-01", Some("imp_1")),
            ("void", 3200, "2027-02-01", None),
        ] {
            let mut new = NewBill::new(reference, dinars(amount));
            (new.due_on, new.customer.name) = (due_on.parse().ok(), Some("Pupil".into()));
            let bill = billing.create_bill(new).await.unwrap().bill;
            let sql = school
                .database
                .query("UPDATE billing_bills SET import_id = $1 WHERE id = $2");
            sql.bind(import)
                .bind(bill.id.as_str())
                .execute()
                .await
                .unwrap();
            bills.push(bill);
            school.skip(minutes(1));
        }
        school
            .pay(&billing.pay_bill(&bills[3].id).await.unwrap().payment.id)
            .await;
        billing
            .settle_bill(&bills[4].id, Settlement::default())
            .await
            .unwrap();
        billing.void_bill(&bills[5].id, None).await.unwrap();

        let summary = json!(billing.bill_summary().await.unwrap());
        let tally = |count: u64, amount: &str| json!({ "count": count, "amount": amount });
        let overall = json!({
            "open": tally(3, "700.00"), "late": tally(1, "100.00"), "paid": tally(1, "800.00"),
            "settled": tally(1, "1600.00"), "void": tally(1, "3200.00"),
        });
        assert_eq!(summary["totals"], overall);
        let imports = summary["imports"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(imports.iter().map(|it| &it["import_id"])),
            ["imp_2", "imp_1"]
        );
        assert_eq!(imports[1]["totals"]["open"], tally(2, "300.00"));
        assert_eq!(imports[1]["totals"]["paid"], tally(0, "0.00"));

        let listed = async |set: &dyn Fn(&mut BillFilter)| {
            let mut filter = BillFilter::default();
            set(&mut filter);
            let page = billing.bills(&filter, None, 100).await.unwrap();
            Vec::from_iter(page.items.into_iter().map(|it| it.reference)).join(" ")
        };
        let search = |text: &str, customers| {
            Some(BillSearch {
                text: text.into(),
                customers,
            })
        };
        assert_eq!(listed(&|it| it.late = Some(true)).await, "late");
        assert_eq!(
            listed(&|it| it.late = Some(false)).await,
            "void settled paid 100%_Undated today"
        );
        let open_of_import = |it: &mut BillFilter| {
            (it.import_id, it.status) = (Some("imp_1".into()), Some(BillStatus::Open))
        };
        assert_eq!(listed(&open_of_import).await, "today late");
        assert_eq!(
            listed(&|it| it.search = search("%", vec![])).await,
            "100%_Undated"
        );
        let payer = Vec::from_iter(bills[3].customer_id.clone());
        assert_eq!(
            listed(&|it| it.search = search("uNDA", payer.clone())).await,
            "paid 100%_Undated"
        );
        assert_eq!(listed(&|it| it.search = search("\0", vec![])).await, "");
    }
);
