//! The pages about people: one's own account, a merchant's team, and all the service's operators.

pub(super) mod account;
pub(super) mod invitations;
pub(super) mod operators;
pub(super) mod switch;
pub(super) mod team;

use crate::settings::Role;

/// What an owner may give.
const MERCHANT_ROLES: [Role; 3] = [Role::ReadOnly, Role::Full, Role::Owner];
