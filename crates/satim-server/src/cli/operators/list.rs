use serde_json::{Value, json};

use crate::cli::Output;
use crate::cli::layout::{Table, time};
use crate::service::Service;
use crate::service::people::{Invitation, Person};

pub(super) async fn people(
    service: &Service,
    merchant: Option<&str>,
) -> anyhow::Result<Vec<Person>> {
    match merchant {
        Some(merchant) => service.people_at(merchant).await,
        None => service.everybody().await,
    }
}

pub(super) async fn run(
    service: &Service,
    merchant: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let people = people(service, merchant).await?;
    let invitations = service.invitations(merchant).await?;
    let mut table = Table::headed(&["NAME", "ID", "TOTP", "ROLES"]);
    for person in &people {
        let id = if person.is_stored() {
            &person.id
        } else {
            "in the settings"
        };
        let roles = person
            .roles
            .iter()
            .map(|(merchant, role)| format!("{role} at {merchant}"));
        let administrator = person.is_administrator.then(|| "administrator".to_owned());
        let roles = Vec::from_iter(administrator.into_iter().chain(roles)).join(", ");
        table.row(&[
            &person.name,
            &id,
            &if person.has_totp() { "on" } else { "off" },
            &roles,
        ]);
    }
    for invitation in &invitations {
        let at = invitation.merchant.as_ref().map(|it| format!(" at {it}"));
        let role = format!(
            "{}{}, until {}",
            invitation.role,
            at.unwrap_or_default(),
            time(invitation.expires_at)
        );
        table.row(&[&invitation.email, &"invited", &"", &role]);
    }
    let facts = json!({
        "data": Vec::from_iter(people.iter().map(of_person)),
        "invitations": Vec::from_iter(invitations.iter().map(of_invitation)),
    });
    Ok(output.print(&facts, table)?)
}

fn of_person(person: &Person) -> Value {
    json!({
        "id": person.id,
        "name": person.name,
        "source": if person.is_stored() { "database" } else { "settings" },
        "administrator": person.is_administrator,
        "roles": person.roles,
        "totp": person.has_totp(),
        "created_at": person.created_at,
    })
}

fn of_invitation(invitation: &Invitation) -> Value {
    let Invitation {
        email,
        merchant,
        role,
        expires_at,
        ..
    } = invitation;
    json!({ "email": email, "merchant": merchant, "role": role, "expires_at": expires_at })
}
