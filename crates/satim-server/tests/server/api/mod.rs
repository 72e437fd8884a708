//! The API's own rules: its input, its errors and its description.

mod amendments;
mod clients;
mod codes;
mod input;
mod lists;
mod openapi;
mod receipts;
mod released;
mod schemathesis;
