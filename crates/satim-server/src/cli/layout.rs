//! Text for a person at a terminal.

use std::fmt;

use jiff::Timestamp;
use satim_payments::ALGIERS;

/// Rows in aligned columns. A cell may hold anybody's text: it cannot move the cursor.
#[derive(Default)]
pub(super) struct Table {
    rows: Vec<Vec<String>>,
    /// For each column, whether it holds figures.
    aligns_right: Vec<bool>,
}

impl Table {
    /// A heading that starts with `>` has its column aligned to the right.
    pub(super) fn headed(headings: &[&str]) -> Self {
        Self {
            rows: vec![
                headings
                    .iter()
                    .map(|heading| heading.trim_start_matches('>').into())
                    .collect(),
            ],
            aligns_right: headings
                .iter()
                .map(|heading| heading.starts_with('>'))
                .collect(),
        }
    }

    pub(super) fn row(&mut self, cells: &[&dyn fmt::Display]) {
        self.rows.push(
            cells
                .iter()
                .map(|cell| printable(&cell.to_string()))
                .collect(),
        );
    }

    /// A name and its value, if it has one.
    pub(super) fn fact(&mut self, name: &str, value: Option<impl fmt::Display>) {
        if let Some(value) = value {
            self.row(&[&name, &value]);
        }
    }

    fn width(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or_default()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or_default();
        let widths: Vec<_> = (0..columns).map(|column| self.width(column)).collect();
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            match self.aligns_right.get(column) {
                Some(true) => padding + cell,
                _ => format!("{cell}{padding}"),
            }
        };
        let line = |row: &Vec<String>| {
            let cells: Vec<_> = row.iter().enumerate().map(pad).collect();
            cells.join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// Escapes what a terminal would obey: control characters, and those that reorder a line.
pub(super) fn printable(text: &str) -> String {
    let is_obeyed =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| {
            if is_obeyed(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// The time in Algiers, to the second.
pub(super) fn time(moment: Timestamp) -> String {
    ALGIERS.to_datetime(moment).strftime("%F %T").to_string()
}

/// `1 payment`, `2 payments`.
pub(super) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The line under a list that goes on.
pub(super) fn more(cursor: Option<impl fmt::Display>) -> String {
    cursor
        .map(|cursor| format!("\n\nThere are more: add --cursor {cursor}"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn columns_line_up_and_a_cell_cannot_steer_the_terminal() {
        let mut table = Table::headed(&[">AMOUNT", "NAME", "NOTE"]);
        table.row(&[&"50.00", &"été", &"a\nb\u{1b}[2J\u{202e}"]);
        table.row(&[&"1500.00", &"x", &""]);
        let lines = [
            " AMOUNT  NAME  NOTE",
            r"  50.00  été   a\nb\u{1b}[2J\u{202e}",
            "1500.00  x",
        ];
        assert_eq!(table.to_string(), lines.join("\n"));
    }
}
