//! `--from` and `--to`.

use anyhow::ensure;
use jiff::Timestamp;

use crate::text::dates;

#[derive(clap::Args)]
pub(super) struct Bounds {
    /// From this day in Algiers, as 2027-01-15, or from this RFC 3339 time
    #[arg(long, value_name = "DATE", value_parser = dates::start)]
    pub from: Option<Timestamp>,
    /// To the end of this day in Algiers, or until just before this time
    #[arg(long, value_name = "DATE", value_parser = dates::end)]
    pub to: Option<Timestamp>,
}

impl Bounds {
    /// Swapped ends would match nothing, and so look like a quiet period.
    pub(super) fn in_order(self) -> anyhow::Result<Self> {
        ensure!(
            self.from.zip(self.to).is_none_or(|(from, to)| from < to),
            "--to must not be before --from"
        );
        Ok(self)
    }
}
