//! A link and its places.
