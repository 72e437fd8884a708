//! Who a person is, and what they may do.

use std::collections::BTreeMap;

use jiff::Timestamp;
use satim_inbox::{Executor, Query};

use super::{WHOLE_SERVICE, digest};
use crate::service::Commons;
use crate::settings::{Operator, OperatorName, Role};

const STORED: &str = "
    SELECT o.id, o.email, o.password_hash, o.created_at, r.merchant, r.role, t.enrolment
    FROM server_operators o
    JOIN server_roles r ON r.app = o.app AND r.environment = o.environment AND r.operator = o.id
    LEFT JOIN server_totps t
        ON t.app = o.app AND t.environment = o.environment AND t.operator = o.id AND t.last_step IS NOT NULL
    WHERE o.app = $1 AND o.environment = $2";
const ORDER: &str = "ORDER BY o.email, o.created_at, o.id";

#[derive(Clone)]
pub(crate) struct Person {
    pub id: String,
    /// What they log in as: an address, or a name of the settings file.
    pub name: String,
    /// What timelines and the audit log call them. Nobody can choose another's.
    pub label: String,
    pub password_hash: String,
    /// None for an operator of the settings file.
    pub created_at: Option<Timestamp>,
    pub is_administrator: bool,
    /// By merchant.
    pub roles: BTreeMap<String, Role>,
    /// Set while TOTP is on.
    enrolment: Option<String>,
}

impl Person {
    pub(super) fn label_of(email: &str, id: &str) -> String {
        format!("{email} ({id})")
    }

    pub(crate) fn is_stored(&self) -> bool {
        self.created_at.is_some()
    }

    pub(crate) fn has_totp(&self) -> bool {
        self.enrolment.is_some()
    }

    pub(crate) fn role_at(&self, merchant: &str) -> Option<Role> {
        let own = self.roles.get(merchant).copied();
        self.is_administrator.then_some(Role::Administrator).or(own)
    }

    /// It changes with the password and with TOTP, and so ends the sessions that were opened before.
    pub(crate) fn credential(&self) -> String {
        let mut parts = vec![&*self.label, &*self.password_hash];
        parts.extend(self.enrolment.as_deref());
        digest("credential", &parts.join("\n"))
    }

    /// As they are once TOTP is turned off.
    pub(crate) fn without_totp(&self) -> Self {
        self.with_enrolment(None)
    }

    pub(super) fn with_enrolment(&self, enrolment: Option<&str>) -> Self {
        Self {
            enrolment: enrolment.map(Into::into),
            ..self.clone()
        }
    }

    fn add_role(&mut self, merchant: String, role: Role) {
        if role == Role::Administrator {
            self.is_administrator = true;
        } else {
            self.roles.insert(merchant, role);
        }
    }
}

impl Commons {
    /// `on` may be a transaction of any merchant.
    pub(super) fn on_people<'a>(&self, on: &'a mut Executor<'_>, sql: String) -> Query<'a> {
        let environment = self.database.scope().environment();
        on.query(sql).bind(self.name()).bind(environment.as_str())
    }

    pub(crate) async fn person(&self, id: &str) -> anyhow::Result<Option<Person>> {
        self.person_on(&mut (&self.database).into(), id).await
    }

    pub(super) async fn person_on(
        &self,
        on: &mut Executor<'_>,
        id: &str,
    ) -> anyhow::Result<Option<Person>> {
        if let Some(operator) = self.settings.operators.iter().find(|it| id_of(it) == id) {
            return self.person_of_on(on, operator).await.map(Some);
        }
        if id.contains('\0') {
            return Ok(None);
        }
        Ok(self.stored_on(on, "AND o.id = $3", &[id]).await?.pop())
    }

    pub(crate) async fn person_of(&self, operator: &Operator) -> anyhow::Result<Person> {
        self.person_of_on(&mut (&self.database).into(), operator)
            .await
    }

    async fn person_of_on(
        &self,
        on: &mut Executor<'_>,
        operator: &Operator,
    ) -> anyhow::Result<Person> {
        let sql = "SELECT enrolment FROM server_totps
                   WHERE app = $1 AND environment = $2 AND operator = $3 AND last_step IS NOT NULL";
        let totp = self.on_people(on, sql.into()).planned_once();
        let totp = totp.bind(id_of(operator)).optional().await?;
        let mut person = Person {
            id: id_of(operator),
            name: operator.name.as_str().into(),
            label: operator.name.as_str().into(),
            password_hash: operator.password_hash.expose().into(),
            created_at: None,
            is_administrator: false,
            roles: BTreeMap::new(),
            enrolment: totp.map(|row| row.get("enrolment")).transpose()?,
        };
        person.add_role(self.name().into(), operator.role);
        Ok(person)
    }

    /// Those of the settings file, and then the others by address.
    pub(crate) async fn everybody(&self) -> anyhow::Result<Vec<Person>> {
        let mut people = self.people_of_the_settings().await?;
        people.extend(self.stored("", &[]).await?);
        Ok(people)
    }

    /// Those with a role of their own at this merchant.
    pub(crate) async fn people_at(&self, merchant: &str) -> anyhow::Result<Vec<Person>> {
        let mut people = self.people_of_the_settings().await?;
        people.retain(|it| it.roles.contains_key(merchant));
        people.extend(self.stored("AND r.merchant = $3", &[merchant]).await?);
        Ok(people)
    }

    pub(crate) async fn has_stored_people(&self) -> satim_inbox::Result<bool> {
        let sql = "SELECT id FROM server_operators WHERE app = $1 AND environment = $2 LIMIT 1";
        Ok(self.database.scoped(sql).optional().await?.is_some())
    }

    /// The account that has this address and this [hash](Self::password_salt).
    pub(crate) async fn account(&self, email: &str, hash: &str) -> anyhow::Result<Option<Person>> {
        let condition = "AND o.email = $3 AND o.password_hash = $4";
        Ok(self.stored(condition, &[email, hash]).await?.pop())
    }

    pub(crate) async fn people_of_the_settings(&self) -> anyhow::Result<Vec<Person>> {
        let mut people = Vec::new();
        for operator in &self.settings.operators {
            people.push(self.person_of(operator).await?);
        }
        Ok(people)
    }

    pub(super) async fn stored(
        &self,
        condition: &str,
        values: &[&str],
    ) -> anyhow::Result<Vec<Person>> {
        self.stored_on(&mut (&self.database).into(), condition, values)
            .await
    }

    /// Each comes with those of their roles that meet the condition.
    pub(super) async fn stored_on(
        &self,
        on: &mut Executor<'_>,
        condition: &str,
        values: &[&str],
    ) -> anyhow::Result<Vec<Person>> {
        let mut query = self.on_people(on, format!("{STORED} {condition} {ORDER}"));
        for value in values {
            query = query.bind(*value);
        }
        let mut people: Vec<Person> = Vec::new();
        for row in query.planned_once().all().await? {
            let (id, email): (String, String) = (row.get("id")?, row.get("email")?);
            let mut person = match people.pop_if(|last| last.id == id) {
                Some(same) => same,
                None => Person {
                    label: Person::label_of(&email, &id),
                    id,
                    name: email,
                    password_hash: row.get("password_hash")?,
                    created_at: Some(row.get("created_at")?),
                    is_administrator: false,
                    roles: BTreeMap::new(),
                    enrolment: row.get("enrolment")?,
                },
            };
            person.add_role(row.get("merchant")?, row.get::<String>("role")?.parse()?);
            people.push(person);
        }
        Ok(people)
    }

    pub(super) async fn count_administrators(
        &self,
        on: &mut Executor<'_>,
    ) -> anyhow::Result<usize> {
        let stored = self
            .stored_on(on, "AND r.merchant = $3", &[WHOLE_SERVICE])
            .await?;
        let in_settings = self.settings.operators.iter();
        Ok(stored.len()
            + in_settings
                .filter(|it| it.role == Role::Administrator)
                .count())
    }
}

fn id_of(operator: &Operator) -> String {
    let name = OperatorName::fold(operator.name.as_str());
    format!("file_{}", &digest("operator", &name)[..16])
}
