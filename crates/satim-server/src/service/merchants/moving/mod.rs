//! Taking a merchant from one service to another: export, import and removal.
//!
//! An import or a removal is many short transactions, so that the other merchants' payments go on.
//! Meanwhile the merchant is [moving](super::Status::Moving), and nothing serves it.

mod export;
mod file;
mod import;
mod keys;
mod loading;
mod pages;
mod removal;
mod rows;
mod stage;
mod tables;

pub(crate) use self::export::Exported;
pub(crate) use self::file::key_beside;
pub(crate) use self::import::Imported;
pub(crate) use self::removal::{Removal, describe_unsettled};
pub(crate) use self::stage::Stage;
