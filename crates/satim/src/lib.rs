//! Client and callback handler for SATIM, Algeria's CIB and Edahabia card gateway.
