//! A simulator of the SATIM card gateway, faults included.
