//! A durable webhook inbox, job queue and outbox on SQLite or PostgreSQL.
