//! A bill and its payments.
