use super::{Fault, Target};
use crate::Endpoint;

/// The faults that wait for a call, oldest first.
#[derive(Default)]
pub(crate) struct Faults(Vec<Armed>);

struct Armed {
    /// `None` is any.
    login: Option<String>,
    target: Target,
    fault: Fault,
    /// `None` lasts until cleared.
    uses_left: Option<u32>,
}

impl Faults {
    pub(crate) fn arm(
        &mut self,
        login: Option<&str>,
        target: Target,
        fault: Fault,
        uses_left: Option<u32>,
    ) {
        if uses_left != Some(0) {
            self.0.push(Armed {
                login: login.map(String::from),
                target,
                fault,
                uses_left,
            });
        }
    }

    pub(crate) fn take(&mut self, login: &str, endpoint: Endpoint) -> Option<Fault> {
        let meets = |armed: &Armed| {
            armed.login.as_ref().is_none_or(|it| it == login)
                && [Target::Any, Target::Only(endpoint)].contains(&armed.target)
        };
        let index = self.0.iter().position(meets)?;
        let armed = &mut self.0[index];
        let fault = armed.fault;
        match &mut armed.uses_left {
            Some(1) => drop(self.0.remove(index)),
            Some(uses) => *uses -= 1,
            None => {}
        }
        Some(fault)
    }

    pub(crate) fn clear_for(&mut self, login: &str) {
        self.0.retain(|it| it.login.as_deref() != Some(login));
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
