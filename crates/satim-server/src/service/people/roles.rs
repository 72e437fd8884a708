//! Giving and taking roles. An account lasts as long as it has one.

use super::links::Link;
use super::{Person, WHOLE_SERVICE, refusal};
use crate::service::Change;
use crate::service::audit::{self, NewEntry};
use crate::settings::Role;

impl Change<'_> {
    /// Changes a role that the person has at this merchant.
    pub(crate) async fn change_role(
        &mut self,
        id: &str,
        merchant: &str,
        role: Role,
    ) -> anyhow::Result<()> {
        let person = self.stored_person(id).await?;
        let before = *person.roles.get(merchant).ok_or_else(no_such_person)?;
        anyhow::ensure!(role <= Role::Owner, "a merchant has no administrator");
        if before != role {
            self.write_role(id, merchant, role).await?;
            let detail = format!("{before} → {role}");
            self.audit_at(merchant, "operator.role_changed", &person.label, &detail)
                .await?;
        }
        Ok(())
    }

    /// Takes away the role at one merchant or, with None, that of administrator.
    pub(crate) async fn remove_role(
        &mut self,
        id: &str,
        merchant: Option<&str>,
    ) -> anyhow::Result<()> {
        let person = self.stored_person(id).await?;
        let role = match merchant {
            Some(merchant) => person.roles.get(merchant).copied(),
            None => person.is_administrator.then_some(Role::Administrator),
        };
        let (merchant, role) = (
            merchant.unwrap_or(WHOLE_SERVICE),
            role.ok_or_else(no_such_person)?,
        );
        self.delete_role(id, merchant).await?;
        self.audit_at(
            merchant,
            "operator.removed",
            &person.label,
            &role.to_string(),
        )
        .await
    }

    /// Takes away every role, and so the account.
    pub(crate) async fn remove_person(&mut self, id: &str) -> anyhow::Result<()> {
        let person = self.stored_person(id).await?;
        for merchant in person.roles.keys() {
            self.remove_role(id, Some(merchant)).await?;
        }
        if person.is_administrator {
            self.remove_role(id, None).await?;
        }
        Ok(())
    }

    /// Deletes a merchant's roles and invitations, and the accounts that had no other role.
    pub(crate) async fn remove_people_of(&mut self, merchant: &str) -> anyhow::Result<()> {
        let sql = "SELECT operator FROM server_roles WHERE app = $1 AND environment = $2 AND merchant = $3";
        for row in self.on_service(sql).bind(merchant).all().await? {
            self.delete_role(&row.get::<String>("operator")?, merchant)
                .await?;
        }
        let sql = "DELETE FROM server_operator_links WHERE app = $1 AND environment = $2 AND merchant = $3";
        self.on_service(sql).bind(merchant).execute().await?;
        Ok(())
    }

    /// As things stand within this change.
    pub(crate) async fn has_administrator(&mut self) -> anyhow::Result<bool> {
        let on = &mut (&mut self.tx).into();
        Ok(self.service.count_administrators(on).await? > 0)
    }

    pub(super) async fn stored_person(&mut self, id: &str) -> anyhow::Result<Person> {
        let person = self
            .service
            .person_on(&mut (&mut self.tx).into(), id)
            .await?;
        match person.ok_or_else(no_such_person)? {
            person if person.is_stored() => Ok(person),
            Person { name, .. } => Err(refusal(
                "in-settings",
                format!("{name:?} is in the settings file: change it there, and restart"),
            )),
        }
    }

    pub(super) async fn write_role(
        &mut self,
        id: &str,
        merchant: &str,
        role: Role,
    ) -> anyhow::Result<()> {
        let sql = "INSERT INTO server_roles (app, environment, operator, merchant, role) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (app, environment, operator, merchant) DO UPDATE SET role = excluded.role";
        let write = self.on_service(sql).bind(id).bind(merchant);
        write.bind(role.to_string()).execute().await?;
        self.delete_unbacked_links(id).await
    }

    /// A link that has stopped working must not start again when its maker gets the role back.
    async fn delete_unbacked_links(&mut self, maker: &str) -> anyhow::Result<()> {
        let service = self.service;
        let sql = "SELECT * FROM server_operator_links WHERE app = $1 AND environment = $2 AND made_by = $3";
        for row in self.on_service(sql).bind(maker).all().await? {
            let (link, on) = (Link::of(&row)?, &mut (&mut self.tx).into());
            let id = link.id.clone();
            if service.if_it_works(on, link).await?.is_none() {
                let sql = "DELETE FROM server_operator_links WHERE app = $1 AND environment = $2 AND id = $3";
                self.on_service(sql).bind(id).execute().await?;
            }
        }
        Ok(())
    }

    async fn delete_role(&mut self, id: &str, merchant: &str) -> anyhow::Result<()> {
        let sql = "DELETE FROM server_roles WHERE app = $1 AND environment = $2 AND operator = $3 AND merchant = $4";
        self.on_service(sql)
            .bind(id)
            .bind(merchant)
            .execute()
            .await?;
        let sql = "DELETE FROM server_operators WHERE app = $1 AND environment = $2 AND id = $3 AND NOT EXISTS (
                       SELECT 1 FROM server_roles WHERE app = $1 AND environment = $2 AND operator = $3)";
        if self.on_service(sql).bind(id).execute().await? > 0 {
            self.delete_totp(id).await?;
            self.delete_reset_links(id).await?;
        }
        self.delete_unbacked_links(id).await
    }

    /// In the log of the merchant that it concerns, whichever the change began with.
    pub(super) async fn audit_at(
        &mut self,
        merchant: &str,
        action: &'static str,
        subject: &str,
        detail: &str,
    ) -> anyhow::Result<()> {
        let entry = NewEntry {
            merchant: Some(merchant).filter(|it| *it != WHOLE_SERVICE),
            actor: self.actor,
            action,
            subject,
            detail,
        };
        Ok(audit::record(&mut self.tx, self.service.name(), entry).await?)
    }
}

fn no_such_person() -> anyhow::Error {
    refusal(
        "gone",
        "that person has no such role: `satim operators list` shows the roles",
    )
}
