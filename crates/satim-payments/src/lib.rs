//! SATIM payments, refunds and holds whose books always match the gateway.
