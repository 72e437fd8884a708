//! Lays out a payment receipt as a PDF, in French, Arabic or English.
//!
//! The crate knows nothing of payments: give a [`Receipt`] its texts, already translated and
//! formatted, and it shapes, wraps and places them. An Arabic receipt has joined letters and runs
//! right to left, while amounts, dates and ids inside it still run left to right.
//!
//! ```
//! use satim_receipt::{Language, Receipt};
//!
//! let pdf = Receipt::new(Language::Arabic, "مكتبة المثال", "إيصال الدفع")
//!     .status("تم قبول الدفع")
//!     .total("المبلغ", "1500.00 DZD")
//!     .row("رقم الطلب", "k3x9q2m7ab")
//!     .row("التاريخ والوقت", "31/12/2026 12:59")
//!     .to_pdf()?;
//! assert!(pdf.starts_with(b"%PDF"));
//! # Ok::<(), satim_receipt::Error>(())
//! ```
//!
//! The fonts are embedded ([`FONT_LICENSE`]), so nothing is read from the system. Amiri covers the
//! Arabic and Latin scripts. A part of Noto adds Greek, Cyrillic, Tifinagh and symbols such as `№`,
//! `✓` and `→`. Any other character is drawn as an empty box.

#[doc(hidden)]
pub mod direction;
mod error;
mod font;
mod layout;
mod logo;
mod paragraph;
mod pdf;
mod poster;
mod receipt;
mod report;
mod sheet;

pub use error::Error;
pub use logo::{Logo, MAX_LOGO_SIDE};
#[doc(hidden)]
pub use poster::Poster;
pub use receipt::{Language, MAX_ITEMS, MAX_TEXT_CHARS, MAX_TEXTS, Receipt};
#[doc(hidden)]
pub use report::Report;

/// The licence of the embedded fonts, which must accompany a program that contains them.
pub const FONT_LICENSE: &str = include_str!("../fonts/OFL.txt");
