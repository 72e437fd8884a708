//! The second step of a login: a code from an app (RFC 6238), or a recovery code.

use anyhow::Context;
use satim_inbox::Executor;
use secrecy::ExposeSecret;
use totp_rs::{Builder, Secret, Totp};
use url::Url;

use super::{Person, digest, refusal};
use crate::service::{Change, Commons, Refusal, Service};
use crate::text::digits;

const RECOVERY_CODES: usize = 10;
/// Crockford's, which has no two characters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// 80 bits, so a plain digest is enough to protect them.
const RECOVERY_CODE_CHARS: usize = 16;

impl Commons {
    pub(crate) async fn requires_totp(&self) -> satim_inbox::Result<bool> {
        let sql =
            "SELECT requires_totp FROM server_login_rules WHERE app = $1 AND environment = $2";
        let row = self.database.scoped(sql).planned_once().optional().await?;
        row.map_or(Ok(false), |it| it.get("requires_totp"))
    }

    /// The key that this enrolment has made, until a first code turns it on.
    pub(crate) async fn pending_totp(
        &self,
        person: &Person,
        enrolment: &str,
    ) -> anyhow::Result<Option<Totp>> {
        self.pending_on((&self.database).into(), person, enrolment)
            .await
    }

    pub(crate) async fn recovery_codes_left(&self, person: &Person) -> satim_inbox::Result<u64> {
        let sql = "SELECT COUNT(*) AS codes FROM server_recovery_codes WHERE app = $1 AND environment = $2 AND operator = $3";
        self.database
            .scoped(sql)
            .bind(&person.id)
            .one()
            .await?
            .get("codes")
    }

    async fn pending_on(
        &self,
        mut on: Executor<'_>,
        person: &Person,
        enrolment: &str,
    ) -> anyhow::Result<Option<Totp>> {
        let sql = "SELECT operator FROM server_totps
                   WHERE app = $1 AND environment = $2 AND operator = $3 AND enrolment = $4 AND last_step IS NULL";
        match on
            .scoped(sql)
            .bind(&person.id)
            .bind(enrolment)
            .optional()
            .await?
        {
            Some(_) => self.totp_on(on, person).await,
            None => Ok(None),
        }
    }

    async fn totp_on(&self, on: Executor<'_>, person: &Person) -> anyhow::Result<Option<Totp>> {
        let Some(key) = self.vault.get(on, &secret_name(&person.id)).await? else {
            return Ok(None);
        };
        // In an app's list, a colon parts the service from the account.
        let url = Url::parse(&self.settings.public_url())?;
        let totp = Builder::new()
            .with_secret(Secret::try_from_base32(key.expose_secret())?)
            .with_issuer(Some(url.domain().unwrap_or("satim")))
            .with_account_name(person.name.replace(':', " "));
        Ok(Some(totp.build().context("a TOTP key is damaged")?))
    }

    /// The step of 30 seconds whose code this is, if it is this one or one beside it.
    fn step_of(&self, totp: &Totp, code: &str) -> Option<i64> {
        let now = self.database.now().as_second().try_into().ok()?;
        totp.check(code, now)?.try_into().ok()
    }
}

impl Service {
    /// Whether this is one of the person's codes. Each works once.
    pub(crate) async fn spend_code(&self, person: &Person, typed: &str) -> anyhow::Result<bool> {
        let code = plain(typed);
        if code.len() == RECOVERY_CODE_CHARS {
            return self.spend_recovery_code(person, &code).await;
        }
        let totp = self.totp_on((&self.database).into(), person).await?;
        let Some(step) = totp.and_then(|it| self.step_of(&it, &code)) else {
            return Ok(false);
        };
        let sql = "UPDATE server_totps SET last_step = $4
                   WHERE app = $1 AND environment = $2 AND operator = $3 AND last_step < $4";
        let spend = self.database.scoped(sql).bind(&person.id).bind(step);
        Ok(spend.execute().await? == 1)
    }

    async fn spend_recovery_code(&self, person: &Person, code: &str) -> anyhow::Result<bool> {
        let mut change = self.change(&person.label).await?;
        let sql = "DELETE FROM server_recovery_codes WHERE app = $1 AND environment = $2 AND operator = $3 AND digest = $4";
        let spend = change.on_service(sql).bind(&person.id);
        if spend.bind(digest(&person.id, code)).execute().await? == 0 {
            return Ok(false);
        }
        change
            .audit("operator.recovery_code_used", &person.label, "")
            .await?;
        change.commit().await?;
        Ok(true)
    }
}

/// These are changes to the whole service. An `enrolment` is the id of the session that asks.
impl Change<'_> {
    /// Makes a new key, which only this enrolment is shown. It does nothing while TOTP is on.
    pub(crate) async fn begin_totp(
        &mut self,
        person: &Person,
        enrolment: &str,
    ) -> anyhow::Result<()> {
        let sql = "INSERT INTO server_totps AS known (app, environment, operator, enrolment) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (app, environment, operator) DO UPDATE SET enrolment = excluded.enrolment
                   WHERE known.last_step IS NULL";
        if self
            .on_service(sql)
            .bind(&person.id)
            .bind(enrolment)
            .execute()
            .await?
            == 1
        {
            let key = Secret::new_stack(rand::random()).to_base32();
            self.service
                .vault
                .put(&mut self.tx, &secret_name(&person.id), &key)
                .await?;
        }
        Ok(())
    }

    /// Turns TOTP on if the code is that of the new key, and ends the person's other sessions. Gives the
    /// recovery codes.
    pub(crate) async fn enable_totp(
        &mut self,
        person: &Person,
        enrolment: &str,
        typed: &str,
    ) -> anyhow::Result<Vec<String>> {
        let totp = self
            .service
            .pending_on((&mut self.tx).into(), person, enrolment)
            .await?;
        let step = totp.and_then(|it| self.service.step_of(&it, &plain(typed)));
        let step = step.ok_or_else(|| refusal("wrong-code", "the code is wrong"))?;
        let sql = "UPDATE server_totps SET last_step = $4 WHERE app = $1 AND environment = $2 AND operator = $3";
        self.on_service(sql)
            .bind(&person.id)
            .bind(step)
            .execute()
            .await?;
        let codes = Vec::from_iter((0..RECOVERY_CODES).map(|_| new_recovery_code()));
        for code in &codes {
            let sql = "INSERT INTO server_recovery_codes (app, environment, operator, digest) VALUES ($1, $2, $3, $4)";
            let insert = self.on_service(sql).bind(&person.id);
            insert
                .bind(digest(&person.id, &plain(code)))
                .execute()
                .await?;
        }
        // The session that asked has just given a code, so it goes on as it is.
        let sql = "UPDATE server_sessions SET credential = $4 WHERE app = $1 AND environment = $2 AND id = $3";
        let renew = self.on_service(sql).bind(enrolment);
        renew
            .bind(person.with_enrolment(Some(enrolment)).credential())
            .execute()
            .await?;
        self.end_sessions(person).await?;
        self.audit("operator.totp_enabled", &person.label, "")
            .await?;
        Ok(codes)
    }

    /// It ends the person's sessions too, since one may be on the phone that was lost.
    pub(crate) async fn disable_totp(&mut self, person: &Person) -> satim_inbox::Result<()> {
        if person.has_totp() {
            self.delete_totp(&person.id).await?;
            self.end_sessions(person).await?;
            self.audit("operator.totp_disabled", &person.label, "")
                .await?;
        }
        Ok(())
    }

    pub(crate) async fn require_totp(&mut self, is_required: bool) -> anyhow::Result<()> {
        // Nobody could set it up, and so nobody could work.
        if is_required && !self.service.vault.has_key() {
            return Err(Refusal::NoEncryptionKey.into());
        }
        self.ensure_login_rules().await?;
        let sql = "UPDATE server_login_rules SET requires_totp = $3 WHERE app = $1 AND environment = $2 AND requires_totp <> $3";
        if self.on_service(sql).bind(is_required).execute().await? == 1 {
            let action = if is_required {
                "service.totp_required"
            } else {
                "service.totp_optional"
            };
            self.audit(action, self.service.name(), "").await?;
        }
        Ok(())
    }

    pub(super) async fn delete_totp(&mut self, id: &str) -> satim_inbox::Result<()> {
        for sql in [
            "DELETE FROM server_totps WHERE app = $1 AND environment = $2 AND operator = $3",
            "DELETE FROM server_recovery_codes WHERE app = $1 AND environment = $2 AND operator = $3",
        ] {
            self.on_service(sql).bind(id).execute().await?;
        }
        // Not through the vault: this change may be a merchant's.
        let sql = "DELETE FROM server_secrets WHERE app = $1 AND environment = $2 AND name = $3";
        self.on_service(sql)
            .bind(secret_name(id))
            .execute()
            .await
            .map(drop)
    }
}

fn secret_name(operator: &str) -> String {
    format!("totp:{operator}")
}

/// In groups of four, for somebody who copies it by hand.
fn new_recovery_code() -> String {
    let characters = rand::random::<[u8; RECOVERY_CODE_CHARS]>()
        .map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
    Vec::from_iter(characters.chunks(4).map(String::from_iter)).join("-")
}

/// A code without what a keyboard or a pen adds to it.
fn plain(typed: &str) -> String {
    let characters = typed.chars().filter_map(digits::western);
    characters
        .filter(|it| !it.is_whitespace() && *it != '-')
        .map(|it| match it.to_ascii_lowercase() {
            'o' => '0',
            'i' | 'l' => '1',
            other => other,
        })
        .collect()
}
