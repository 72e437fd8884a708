use serde_json::Value as Json;

use super::Engine;
use super::param::Typed;

/// Many rows given to one statement, which reads them as the table `{batch}`.
///
/// The statement's text does not depend on their number, so it is prepared once.
pub(crate) struct Batch<'a, T> {
    rows: &'a [T],
    columns: Vec<(&'static str, Cell<T>)>,
}

enum Cell<T> {
    Text(fn(&T) -> Option<&str>),
    Integer(fn(&T) -> Option<i64>),
}

impl<'a, T> Batch<'a, T> {
    pub(crate) fn of(rows: &'a [T]) -> Self {
        Self {
            rows,
            columns: Vec::new(),
        }
    }

    pub(crate) fn text(mut self, name: &'static str, cell: fn(&T) -> Option<&str>) -> Self {
        self.columns.push((name, Cell::Text(cell)));
        self
    }

    pub(crate) fn integer(mut self, name: &'static str, cell: fn(&T) -> Option<i64>) -> Self {
        self.columns.push((name, Cell::Integer(cell)));
        self
    }

    /// Adds the rows to `values`, and gives the SQL that reads them back.
    pub(super) fn bind(self, engine: Engine, values: &mut Vec<Typed>) -> String {
        match engine {
            Engine::Sqlite => self.bind_as_json(values),
            Engine::Postgres => self.bind_as_arrays(values),
        }
    }

    fn bind_as_json(self, values: &mut Vec<Typed>) -> String {
        let encode = |row| -> Json {
            let cells = self.columns.iter().map(|(_, cell)| match cell {
                Cell::Text(text) => Json::from(text(row)),
                Cell::Integer(integer) => Json::from(integer(row)),
            });
            cells.collect()
        };
        let rows: Json = self.rows.iter().map(encode).collect();
        values.push(Typed::Text(Some(rows.to_string())));
        let columns: Vec<_> = (self.columns.iter().enumerate())
            .map(|(index, (name, _))| format!("value ->> {index} AS {name}"))
            .collect();
        format!(
            "(SELECT {} FROM json_each(${})) AS batch",
            columns.join(", "),
            values.len()
        )
    }

    fn bind_as_arrays(self, values: &mut Vec<Typed>) -> String {
        let (mut arrays, mut names) = (Vec::new(), Vec::new());
        for (name, cell) in self.columns {
            let rows = self.rows.iter();
            values.push(match cell {
                Cell::Text(text) => {
                    Typed::Texts(rows.map(|row| text(row).map(str::to_owned)).collect())
                }
                Cell::Integer(integer) => Typed::Integers(rows.map(integer).collect()),
            });
            arrays.push(format!("${}", values.len()));
            names.push(name);
        }
        format!(
            "UNNEST({}) AS batch ({})",
            arrays.join(", "),
            names.join(", ")
        )
    }
}
