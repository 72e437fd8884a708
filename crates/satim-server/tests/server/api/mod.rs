//! The API's own rules: its input, its errors and its description.

mod codes;
mod input;
mod lists;
mod openapi;
mod released;
mod schemathesis;
