//! What a customer gets to keep: the receipt, and the mail that carries it.

pub(crate) mod link_files;
pub(crate) mod mail;
pub(crate) mod receipt;
