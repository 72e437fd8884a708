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
    LongText(fn(&T) -> &str),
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

    /// A text that is never empty, and long enough for its encoding to matter.
    pub(crate) fn long_text(mut self, name: &'static str, cell: fn(&T) -> &str) -> Self {
        self.columns.push((name, Cell::LongText(cell)));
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

    /// A JSON array of rows. Long texts go end to end in a blob, where they need no escaping,
    /// and their cells hold their place in it.
    fn bind_as_json(self, values: &mut Vec<Typed>) -> String {
        let mut blob = Vec::new();
        let mut encode = |row| -> Json {
            let cells = self.columns.iter().map(|(_, cell)| match cell {
                Cell::Text(text) => Json::from(text(row)),
                Cell::Integer(integer) => Json::from(integer(row)),
                Cell::LongText(text) => {
                    let (start, text) = (blob.len() + 1, text(row));
                    blob.extend_from_slice(text.as_bytes());
                    Json::from([start, text.len()])
                }
            });
            cells.collect()
        };
        let rows: Json = self.rows.iter().map(&mut encode).collect();
        let (rows_at, blob_at) = (values.len() + 1, values.len() + 2);
        values.extend([
            Typed::Text(Some(rows.to_string())),
            Typed::Bytes(Some(blob)),
        ]);

        let column = |(index, (name, cell)): (usize, &(_, Cell<T>))| match cell {
            Cell::LongText(_) => format!(
                "CAST(substr(${blob_at}, cells ->> '$[{index}][0]', cells ->> '$[{index}][1]') AS TEXT) AS {name}"
            ),
            _ => format!("cells ->> {index} AS {name}"),
        };
        let columns: Vec<_> = self.columns.iter().enumerate().map(column).collect();
        // The OFFSET keeps SQLite from inlining the subquery, and so parsing a row once per column.
        let parsed =
            format!("SELECT jsonb(value) AS cells FROM json_each(${rows_at}) LIMIT -1 OFFSET 0");
        format!("(SELECT {} FROM ({parsed})) AS batch", columns.join(", "))
    }

    fn bind_as_arrays(self, values: &mut Vec<Typed>) -> String {
        let (mut arrays, mut names) = (Vec::new(), Vec::new());
        for (name, cell) in self.columns {
            let rows = self.rows.iter();
            values.push(match cell {
                Cell::Text(text) => {
                    Typed::Texts(rows.map(|row| text(row).map(str::to_owned)).collect())
                }
                Cell::LongText(text) => {
                    Typed::Texts(rows.map(|row| Some(text(row).to_owned())).collect())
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
