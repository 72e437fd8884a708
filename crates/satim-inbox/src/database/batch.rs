use std::borrow::Cow;

use serde::Serialize;

use super::param::Typed;
use super::{Engine, Value};
use crate::{Error, Result};

/// Many rows given to one statement, which reads them as the table `{batch}`.
///
/// The statement's text does not depend on their number, so it is prepared once.
#[doc(hidden)]
pub struct Batch<'a, T> {
    rows: &'a [T],
    columns: Vec<(&'static str, Cells<'a>)>,
}

enum Cells<'a> {
    Texts(Vec<Option<Cow<'a, str>>>),
    LongTexts(Vec<&'a str>),
    Integers(Vec<Option<i64>>),
    Booleans(Vec<Option<bool>>),
}

impl<'a, T> Batch<'a, T> {
    /// One row for each of these, and no column yet.
    pub fn of(rows: &'a [T]) -> Self {
        Self {
            rows,
            columns: Vec::new(),
        }
    }

    /// A column of texts.
    #[must_use]
    pub fn text(self, name: &'static str, cell: fn(&T) -> Option<&str>) -> Self {
        let cells = self.rows.iter().map(|row| cell(row).map(Cow::from));
        self.with(name, Cells::Texts(cells.collect()))
    }

    /// A text that is never empty, and long enough for its encoding to matter.
    pub(crate) fn long_text(self, name: &'static str, cell: fn(&T) -> &str) -> Self {
        let cells = self.rows.iter().map(cell);
        self.with(name, Cells::LongTexts(cells.collect()))
    }

    /// A column of integers.
    #[must_use]
    pub fn integer(self, name: &'static str, cell: fn(&T) -> Option<i64>) -> Self {
        let cells = self.rows.iter().map(cell);
        self.with(name, Cells::Integers(cells.collect()))
    }

    /// Columns of texts, integers or booleans, whose types the first row sets.
    ///
    /// Fails as `cells` does, on a row of other types, or on a text that holds a NUL.
    pub fn columns<const N: usize, E: From<Error>>(
        mut self,
        names: [&'static str; N],
        cells: impl Fn(&T) -> Result<[Value; N], E>,
    ) -> Result<Self, E> {
        let mut columns: [Option<Cells>; N] = [const { None }; N];
        for row in self.rows {
            for (column, Value(value)) in columns.iter_mut().zip(cells(row)?) {
                value.check()?;
                column
                    .get_or_insert_with(|| Cells::like(&value))
                    .push(value)?;
            }
        }
        self.columns
            .extend(names.into_iter().zip(columns.into_iter().flatten()));
        Ok(self)
    }

    fn with(mut self, name: &'static str, cells: Cells<'a>) -> Self {
        self.columns.push((name, cells));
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
        let mut encode = |index: usize| -> Vec<Json> {
            let cells = self.columns.iter().map(|(_, cells)| match cells {
                Cells::Texts(texts) => Json::Text(texts[index].as_deref()),
                Cells::Integers(integers) => Json::Integer(integers[index]),
                Cells::Booleans(booleans) => Json::Integer(booleans[index].map(i64::from)),
                Cells::LongTexts(texts) => {
                    let (start, text) = (blob.len() + 1, texts[index]);
                    blob.extend_from_slice(text.as_bytes());
                    Json::Place([start, text.len()])
                }
            });
            cells.collect()
        };
        let rows: Vec<_> = (0..self.rows.len()).map(&mut encode).collect();
        let (rows_at, blob_at) = (values.len() + 1, values.len() + 2);
        values.extend([
            Typed::Text(serde_json::to_string(&rows).ok()),
            Typed::Bytes(Some(blob)),
        ]);

        let column = |(index, (name, cells)): (usize, &(_, Cells))| match cells {
            Cells::LongTexts(_) => format!(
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
        for (name, cells) in self.columns {
            values.push(match cells {
                Cells::Texts(texts) => {
                    Typed::Texts(texts.into_iter().map(|it| it.map(String::from)).collect())
                }
                Cells::LongTexts(texts) => {
                    Typed::Texts(texts.into_iter().map(|it| Some(it.into())).collect())
                }
                Cells::Integers(integers) => Typed::Integers(integers),
                Cells::Booleans(booleans) => Typed::Booleans(booleans),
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

impl Cells<'_> {
    fn like(value: &Typed) -> Self {
        match value {
            Typed::Integer(_) => Self::Integers(Vec::new()),
            Typed::Boolean(_) => Self::Booleans(Vec::new()),
            _ => Self::Texts(Vec::new()),
        }
    }

    fn push(&mut self, value: Typed) -> Result<()> {
        match (self, value) {
            (Self::Texts(texts), Typed::Text(text)) => texts.push(text.map(Cow::from)),
            (Self::Integers(integers), Typed::Integer(integer)) => integers.push(integer),
            (Self::Booleans(booleans), Typed::Boolean(boolean)) => booleans.push(boolean),
            _ => return Err(Error::invalid("a value does not fit its batch's column")),
        }
        Ok(())
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Text(Option<&'a str>),
    Integer(Option<i64>),
    Place([usize; 2]),
}
