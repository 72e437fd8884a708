//! Keeps SQLite from compiling a statement again each time it runs.
//!
//! Its planner looks at a parameter that stands alone after `=` or `LIMIT`, and then drops the plan
//! whenever the parameters are cleared, which sqlx always does. It does not look behind a unary
//! plus, which leaves the value as it is. Only a partial index that needs the value goes unused.

use std::borrow::Cow;

pub(super) fn planned_once(sql: Cow<'static, str>) -> Cow<'static, str> {
    // A quote in a comment would make text look like code.
    if sql.contains("--") || sql.contains("/*") {
        return sql;
    }
    let parts = sql.split('\'').enumerate().map(|(index, part)| {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            part.to_owned()
        } else {
            part.replace(" = $", " = +$").replace("LIMIT $", "LIMIT +$")
        }
    });
    parts.collect::<Vec<_>>().join("'").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_get_a_plus_and_quoted_text_stays_as_it_is() {
        assert_eq!(
            planned_once("SELECT 'it''s = $1' FROM t WHERE a = $1 AND b > $2 LIMIT $3".into()),
            "SELECT 'it''s = $1' FROM t WHERE a = +$1 AND b > $2 LIMIT +$3"
        );
        for commented in ["SELECT -- it's\n 'a = $1'", "SELECT /* it's */ 'a = $1'"] {
            assert_eq!(planned_once(commented.into()), commented);
        }
    }
}
