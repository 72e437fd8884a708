//! Inviting somebody, and joining.

use jiff::{SignedDuration, Timestamp};
use satim::Language;

use super::links::{Link, Printed, Purpose, dead_link, new_id};
use super::requests::{COUNT, Kind, Request};
use super::{Person, WHOLE_SERVICE, bad_email, parse_email, refusal};
use crate::service::merchants::Status;
use crate::service::{Change, Commons, Refusal, Service};
use crate::settings::Role;

const LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// What the owners of one merchant may make.
const MAX_INVITATIONS_A_DAY: u64 = 30;
const MAX_INVITATIONS_OF_AN_ADDRESS_A_DAY: u64 = 3;

pub(crate) struct NewInvitation<'a> {
    /// As it was typed.
    pub email: &'a str,
    /// None for an administrator.
    pub merchant: Option<&'a str>,
    pub role: Role,
    /// Of the e-mail, which is sent if the settings have `[mail]`.
    pub language: Language,
    /// None for the command line.
    pub by: Option<&'a Person>,
    /// What tells a form that is sent again from a new one: 32 hexadecimal digits.
    pub form: Option<String>,
}

pub(crate) struct Invitation {
    pub id: String,
    pub email: String,
    /// None for an administrator.
    pub merchant: Option<String>,
    pub role: Role,
    pub expires_at: Timestamp,
}

/// Who opened an invitation.
pub(crate) enum Joiner<'a> {
    New { password_hash: &'a str },
    Known(&'a Person),
}

impl Invitation {
    pub(super) fn of(link: Link) -> Option<Self> {
        let Purpose::Join { merchant, role } = link.purpose else {
            return None;
        };
        Some(Self {
            id: link.id,
            email: link.email,
            merchant: Some(merchant).filter(|it| it != WHOLE_SERVICE),
            role,
            expires_at: link.expires_at,
        })
    }

    /// With another address, whoever reads that one's mail could reset the password, and get this role.
    pub(crate) fn is_for(&self, person: &Person) -> bool {
        person.is_stored() && person.name == self.email
    }
}

impl Commons {
    pub(crate) async fn invitation(&self, token: &str) -> anyhow::Result<Option<Invitation>> {
        let link = self.open_link(&mut (&self.database).into(), token).await?;
        Ok(link.and_then(Invitation::of))
    }

    /// Those that still work, at one merchant or at all.
    pub(crate) async fn invitations(&self, at: Option<&str>) -> anyhow::Result<Vec<Invitation>> {
        let ours = "SELECT * FROM server_operator_links WHERE app = $1 AND environment = $2";
        let query = match at {
            Some(at) => self
                .database
                .scoped(format!("{ours} AND merchant = $3 ORDER BY email"))
                .bind(at),
            None => self
                .database
                .scoped(format!("{ours} AND merchant IS NOT NULL ORDER BY email")),
        };
        let (mut invitations, on) = (Vec::new(), &mut (&self.database).into());
        for row in query.all().await? {
            let link = self.if_it_works(on, Link::of(&row)?).await?;
            invitations.extend(link.and_then(Invitation::of));
        }
        Ok(invitations)
    }
}

impl Service {
    /// It replaces any earlier invitation of that address to that merchant. Nothing here depends on
    /// the accounts that the address has.
    pub(crate) async fn invite(
        &self,
        new: NewInvitation<'_>,
        actor: &str,
    ) -> anyhow::Result<Printed> {
        let email = parse_email(new.email).ok_or_else(bad_email)?;
        anyhow::ensure!(
            new.merchant.is_none() == (new.role == Role::Administrator),
            "an administrator belongs to the whole service, and not to one merchant"
        );
        let merchant = new.merchant.unwrap_or(WHOLE_SERVICE);
        let is_by_an_owner = new.by.is_some_and(|it| !it.is_administrator);
        // The owner of another merchant must not learn these names.
        let knows_the_settings = !is_by_an_owner || merchant == self.name();
        if knows_the_settings && self.settings.operators.iter().any(|it| it.name.is(&email)) {
            let sentence = format!("{email} is the name of an operator of the settings file");
            return Err(refusal("in-settings", sentence));
        }

        let mut change = self.change(actor).await?;
        if let Some(name) = new.merchant {
            change.ensure_merchant(name).await?;
        }
        let (id, now) = (new.form.unwrap_or_else(new_id), change.tx.now());
        let request = Request {
            id: &id,
            kind: Kind::Invitation,
            source: merchant,
            email: &email,
            language: self.settings.mail.as_ref().and(Some(new.language)),
        };
        let earlier = request.count(change.on_service(COUNT), now - DAY).await?;
        change.add_request(&request).await?;
        if is_by_an_owner
            && (earlier.of_source >= MAX_INVITATIONS_A_DAY
                || earlier.of_both >= MAX_INVITATIONS_OF_AN_ADDRESS_A_DAY)
        {
            return Err(refusal("too-many", "too many invitations were made today"));
        }
        change.ensure_login_rules().await?;
        change.delete_invitation(merchant, &email).await?;
        change
            .audit_at(merchant, "operator.invited", &email, &new.role.to_string())
            .await?;
        let link = Link {
            id,
            email,
            purpose: Purpose::Join {
                merchant: merchant.into(),
                role: new.role,
            },
            made_by: new.by.map(|it| it.id.clone()),
            expires_at: now + LIFETIME,
        };
        let printed = self.add_link(&mut change.tx, &link).await?;
        change.commit().await?;
        Ok(printed)
    }

    /// Uses up the invitation, and gives the person who now has its role.
    pub(crate) async fn join(&self, token: &str, joiner: Joiner<'_>) -> anyhow::Result<Person> {
        let invitation = self.invitation(token).await?.ok_or_else(dead_link)?;
        let Invitation { email, role, .. } = &invitation;
        let id = match joiner {
            Joiner::Known(person) if invitation.is_for(person) => person.id.clone(),
            Joiner::Known(_) => return Err(dead_link()),
            Joiner::New { .. } => format!("op_{}", hex::encode(rand::random::<[u8; 6]>())),
        };
        let label = Person::label_of(email, &id);
        let mut change = self.change(&label).await?;
        change.take_link(token).await?;
        match joiner {
            Joiner::New { password_hash } => change.add_account(&id, email, password_hash).await?,
            Joiner::Known(_) => drop(change.stored_person(&id).await?),
        }
        let merchant = invitation.merchant.as_deref();
        if let Some(name) = merchant {
            change.ensure_merchant(name).await?;
        }
        let place = merchant.unwrap_or(WHOLE_SERVICE);
        // An invitation takes nothing away, or an owner could leave a merchant with none.
        let held = change
            .stored_person(&id)
            .await
            .ok()
            .and_then(|it| it.roles.get(place).copied());
        let role = held.map_or(*role, |held| held.max(*role));
        change.write_role(&id, place, role).await?;
        change
            .audit_at(place, "operator.joined", &label, &role.to_string())
            .await?;
        // One account of an address at each merchant, so that an owner cannot pile them up.
        let (condition, values) = ("AND o.email = $3 AND r.merchant = $4", [&**email, place]);
        let holders = self
            .stored_on(&mut (&mut change.tx).into(), condition, &values)
            .await?;
        for former in holders.iter().filter(|it| it.id != id) {
            change.remove_role(&former.id, merchant).await?;
        }
        let person = change.stored_person(&id).await?;
        change.commit().await?;
        Ok(person)
    }
}

impl Change<'_> {
    pub(crate) async fn withdraw(&mut self, invitation: &Invitation) -> anyhow::Result<()> {
        let Invitation { email, role, .. } = invitation;
        let merchant = invitation.merchant.as_deref().unwrap_or(WHOLE_SERVICE);
        if self.delete_invitation(merchant, email).await? {
            let action = "operator.invitation_withdrawn";
            self.audit_at(merchant, action, email, &role.to_string())
                .await?;
        }
        Ok(())
    }

    async fn delete_invitation(&mut self, merchant: &str, email: &str) -> anyhow::Result<bool> {
        let sql = "DELETE FROM server_operator_links WHERE app = $1 AND environment = $2 AND merchant = $3 AND email = $4";
        Ok(self
            .on_service(sql)
            .bind(merchant)
            .bind(email)
            .execute()
            .await?
            > 0)
    }

    /// Asked within the change, or a role could outlive its merchant and pass to the next of that name.
    async fn ensure_merchant(&mut self, name: &str) -> anyhow::Result<()> {
        let sql = "SELECT status FROM server_merchants WHERE service = $1 AND environment = $2 AND app = $3 AND status <> $4";
        let query = self
            .on_service(sql)
            .bind(name)
            .bind(Status::Moving.to_string());
        if query.optional().await?.is_none() && name != self.service.name() {
            return Err(Refusal::NoSuchMerchant(name.into()).into());
        }
        Ok(())
    }
}
