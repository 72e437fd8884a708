//! Results go to standard output, as text or as JSON; failures go to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use satim_inbox::with_causes;
use serde::Serialize;

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` as one line of JSON, or else `text`.
    pub(super) fn print(self, value: &impl Serialize, text: impl Display) -> io::Result<()> {
        if self.json {
            // As it is made, because a statement's leftovers can be tens of megabytes.
            let mut out = io::BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut out, value)?;
            writeln!(out)?;
            out.flush()
        } else {
            writeln!(io::stdout(), "{text}")
        }
    }
}

pub(super) fn warn(text: impl Display) {
    drop(writeln!(io::stderr(), "satim: warning: {text}"));
}

pub(super) fn fail(error: &anyhow::Error) {
    // The reader has all it wanted, as in `satim payments export | head`.
    let reader_left = error
        .downcast_ref()
        .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
    if !reader_left {
        drop(writeln!(
            io::stderr(),
            "satim: {}",
            with_causes(error.as_ref())
        ));
    }
}
