//! What timelines and the audit log call a named API key: `api: NAME (key_…)`. No operator may have
//! a name of that form.

use std::fmt;

pub(crate) struct KeyActor<'a> {
    pub name: &'a str,
    pub id: &'a str,
}

impl<'a> KeyActor<'a> {
    /// None for any other actor.
    pub(crate) fn read(actor: &'a str) -> Option<Self> {
        let inner = actor.strip_prefix("api: ")?.strip_suffix(')')?;
        let (name, id) = inner.rsplit_once(" (")?;
        id.starts_with("key_").then_some(Self { name, id })
    }
}

impl fmt::Display for KeyActor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "api: {} ({})", self.name, self.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::OperatorName;

    #[test]
    fn a_key_cannot_pass_for_another_and_no_operator_for_a_key() {
        let (name, id) = ("till (key_0000)", "key_1111");
        let actor = KeyActor { name, id }.to_string();
        let read = KeyActor::read(&actor).unwrap();
        assert_eq!((read.name, read.id), (name, id));
        for imitation in [actor.to_uppercase(), format!(" {actor} "), actor] {
            assert!(OperatorName::try_from(imitation).is_err());
        }
    }
}
