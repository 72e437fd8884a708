//! The `satim` command.

fn main() {}
