//! Payment receipts as PDF, in French, Arabic or English.
