//! The API's own rules: its input, its errors and its description.

mod input;
mod lists;
mod openapi;
mod schemathesis;
