//! What the tests of several crates share: databases, servers and waiting.
