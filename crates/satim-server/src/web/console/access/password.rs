//! Checking a password, and taking a new one. Both are throttled, and both run off the async threads.

use std::net::IpAddr;

use crate::service::people::throttle::LoginTry;
use crate::service::people::{Person, parse_email};
use crate::settings::passwords;
use crate::web::console::forms::{Trouble, ensure};
use crate::web::console::visit::Visit;

/// The person who has this name and the form's `password`.
pub(super) async fn authenticate(
    visit: &Visit,
    name: &str,
    from: IpAddr,
) -> Result<Person, Trouble> {
    let email = parse_email(name);
    let database = &visit.console.service.database;
    let login_try = LoginTry::new(database, email.as_deref().unwrap_or(name), from);
    ensure(login_try.admit().await?, "throttled")?;
    if let Some(person) = in_settings(visit, name, email.is_some()).await? {
        login_try.succeed().await?;
        return Ok(person);
    }
    if let Some(email) = email {
        let hash = hash_for(visit, &email, "password").await?;
        if let Some(person) = visit.console.service.account(&email, &hash).await? {
            // The earlier tries may have been guesses at another account of this address.
            login_try.forget().await?;
            return Ok(person);
        }
    }
    tracing::warn!(address = %from, "a login to the console failed");
    Err(Trouble::Fault("wrong"))
}

/// Somebody who finds a session open must not be able to take the account.
pub(in crate::web::console) async fn confirm(
    visit: &Visit,
    person: &Person,
    from: IpAddr,
) -> Result<(), Trouble> {
    let _turn = super::take_turn(visit).await?;
    match authenticate(visit, &person.name, from).await {
        Ok(found) => ensure(found.id == person.id, "wrong-password"),
        Err(Trouble::Fault("wrong")) => Err(Trouble::Fault("wrong-password")),
        Err(other) => Err(other),
    }
}

/// The hash of the form's `new` password, for an account of this address.
pub(in crate::web::console) async fn take_new(
    visit: &Visit,
    email: &str,
    from: IpAddr,
) -> Result<String, Trouble> {
    ensure(passwords::check_new(visit.field("new")).is_ok(), "length")?;
    ensure(visit.field("new") == visit.field("again"), "differs")?;
    let guess = LoginTry::of_new_password(&visit.console.service.database, email, from);
    ensure(guess.admit().await?, "throttled")?;
    Ok(hash_for(visit, email, "new").await?)
}

async fn in_settings(
    visit: &Visit,
    name: &str,
    is_address: bool,
) -> anyhow::Result<Option<Person>> {
    let service = &visit.console.service;
    let operators = &service.settings.operators;
    let named = operators.iter().find(|it| it.name.is(name));
    // An unknown name costs a hash too, or the delay would tell which names exist.
    let stand_in = operators
        .iter()
        .find(|it| !is_address || it.name.as_str().contains('@'));
    let Some(checked) = named.or(stand_in) else {
        return Ok(None);
    };
    let (password, hash) = (
        visit.field("password").to_owned(),
        checked.password_hash.clone(),
    );
    let is_right = slowly(visit, move || passwords::verify(&password, hash.expose())).await?;
    match named.filter(|_| is_right) {
        Some(operator) => service.person_of(operator).await.map(Some),
        None => Ok(None),
    }
}

async fn hash_for(visit: &Visit, email: &str, field: &str) -> anyhow::Result<String> {
    let salt = visit.console.service.password_salt(email).await?;
    let password = visit.field(field).to_owned();
    slowly(visit, move || passwords::hash_with_salt(&password, &salt)).await?
}

async fn slowly<T: Send + 'static>(
    visit: &Visit,
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    let permit = visit
        .console
        .password_checks
        .clone()
        .acquire_owned()
        .await?;
    let result = tokio::task::spawn_blocking(move || {
        // Held here, since the hashing goes on when the client leaves.
        let _permit = permit;
        work()
    });
    Ok(result.await?)
}
