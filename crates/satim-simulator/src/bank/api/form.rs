use std::collections::BTreeMap;

/// A request's fields. The platform takes them from the query, the form body or both.
pub(crate) struct Form(BTreeMap<String, String>);

impl Form {
    pub(crate) fn parse(query: &[u8], body: &[u8]) -> Self {
        let fields = form_urlencoded::parse(query).chain(form_urlencoded::parse(body));
        Self(
            fields
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    /// An empty field counts as a missing one.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    /// The fields as one string, which is how the ledger keeps them small.
    pub(crate) fn encode_without_password(&self) -> Box<str> {
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.0.iter().filter(|(name, _)| *name != "password"))
            .finish()
            .into()
    }
}
