use satim::ReturnUrl;

use super::return_scheme;
use crate::Error;

/// The addresses that customers and the gateway are given.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    public_url: String,
    allow_private: bool,
    app_schemes: Vec<String>,
    pub callback: Option<ReturnUrl>,
}

impl Links {
    pub(crate) fn new(
        public_url: &str,
        callback_url: Option<&str>,
        allow_private: bool,
    ) -> Result<Self, Error> {
        // These two are the operator's own, so they may be on any host.
        let own = |field, url| {
            ReturnUrl::allow_private(url).map_err(|error| Error::refused_value(field, &error))
        };
        let public_url = own("public_url", public_url)?;
        if public_url.as_str().contains(['?', '#']) {
            return Err(Error::invalid(
                "public_url",
                "must have no query and no fragment",
            ));
        }
        let links = Self {
            public_url: public_url.as_str().trim_end_matches('/').into(),
            allow_private,
            app_schemes: Vec::new(),
            callback: callback_url
                .map(|url| own("callback_url", url))
                .transpose()?,
        };
        // A public URL that leaves no room for the rest is refused now, not at the first payment.
        links
            .return_from_gateway(&"0".repeat(32))
            .map_err(|error| Error::refused_value("public_url", &error))?;
        Ok(links)
    }

    pub(crate) fn opening_apps(self, schemes: &[String]) -> Result<Self, Error> {
        let checked = schemes.iter().map(|it| return_scheme::checked(it));
        let checked = checked.collect::<Result<_, _>>();
        Ok(Self {
            app_schemes: checked.map_err(|cause| Error::invalid("return_schemes", cause))?,
            ..self
        })
    }

    pub(crate) fn return_to_shop(&self, field: &'static str, url: &str) -> Result<String, Error> {
        if let Some(to_an_app) = return_scheme::app_url(field, url, &self.app_schemes)? {
            return Ok(to_an_app);
        }
        let checked = ReturnUrl::allow_private(url).map_err(|error| {
            // The SDK gives every such URL the same name.
            let words = error.to_string();
            Error::invalid(field, words.trim_start_matches("return_url "))
        })?;
        if !self.allow_private && ReturnUrl::public(url).is_err() {
            let cause = "must be on a public host, not a private or reserved one: \
                         in test, set allow_private_urls = true";
            return Err(Error::invalid(field, cause));
        }
        Ok(checked.as_str().into())
    }

    pub(crate) fn checkout(&self, token: &str) -> String {
        format!("{}/pay/{token}", self.public_url)
    }

    pub(crate) fn return_from_gateway(&self, token: &str) -> Result<ReturnUrl, satim::Error> {
        ReturnUrl::allow_private(&format!("{}/return", self.checkout(token)))
    }
}
