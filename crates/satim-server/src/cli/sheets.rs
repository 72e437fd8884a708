//! What the commands that import a sheet share.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use satim_billing::limits::MAX_SHEET_BYTES;
use strum::VariantArray;

/// One byte too many is enough for the reader to refuse it.
pub(super) fn read_sheet(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    (File::open(path)?.take(MAX_SHEET_BYTES as u64 + 1)).read_to_end(&mut file)?;
    Ok(file)
}

/// The value of `--column`.
pub(super) fn chosen_column<Role: FromStr + Display + VariantArray>(
    text: &str,
) -> Result<(Role, String), String> {
    let chosen = text.split_once('=');
    let chosen = chosen.and_then(|(role, column)| Some((role.trim().parse().ok()?, column.into())));
    chosen.ok_or_else(|| {
        let roles = Vec::from_iter(Role::VARIANTS.iter().map(Role::to_string)).join(", ");
        format!("must be a role, = and a column, such as amount=D. The roles are {roles}")
    })
}
