//! What a customer gets to keep: the receipt, the messages about a bill, and the mail that carries them.

pub(crate) mod bill;
pub(crate) mod journal;
pub(crate) mod link_files;
pub(crate) mod mail;
pub(crate) mod receipt;
