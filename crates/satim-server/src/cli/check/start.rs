//! The database, and the rest of what `serve` does before it listens.

use satim_inbox::{Database, ErrorKind, ignored_option, with_causes};

use super::stored::{self, Stored};
use super::{Report, state};
use crate::cli::sqlite_files;
use crate::service::{LostKey, Service};
use crate::settings::{DatabaseLocation, Settings};
use crate::web;

pub(super) async fn check(mut settings: Settings, are_settings_sound: bool, report: &mut Report) {
    // A bad `app` is among the faults of the settings, and no database opens without one.
    if settings.scope().is_err() {
        return;
    }
    if let Some(gateway) = &mut settings.gateway {
        gateway.is_trial = true;
    }
    let file = settings.database.sqlite_file().map(ToOwned::to_owned);
    if file.is_none()
        && let Some(warning) = ignored_option(settings.database.expose())
    {
        report.warn(
            "database",
            warning,
            "Check what follows the question mark in `database`. To verify the server, write sslmode=verify-full.",
        );
    }
    let mut found = file
        .as_ref()
        .map_or("PostgreSQL takes writes".into(), |file| {
            format!("{} takes writes", file.display())
        });
    // A file that we created could belong to root, and keep the service's own user out.
    let trial = file
        .as_ref()
        .filter(|file| matches!(file.try_exists(), Ok(false)))
        .map(|file| {
            found = format!(
                "{} does not exist yet; `satim serve` can create it",
                file.display()
            );
            sqlite_files::beside(file, "check")
        });
    if let Some(trial) = &trial {
        settings.database = DatabaseLocation::sqlite(trial);
    }
    let stored = match trial {
        Some(_) => Ok(Stored::Current),
        None => stored::look(&settings, report).await,
    };
    let opened = match stored {
        Ok(Stored::Sealed) => return,
        Ok(Stored::Current) => open(settings, are_settings_sound, report).await,
        Ok(Stored::Earlier) => open_a_stand_in(settings, are_settings_sound, report).await,
        Ok(Stored::Blank) => {
            found += ", and has no tables yet; `satim serve` can create them";
            open_a_stand_in(settings, are_settings_sound, report).await
        }
        Err(error) => Err(error),
    };
    trial.iter().for_each(|trial| sqlite_files::remove(trial));

    match opened {
        Ok(rest) => {
            report.pass("database", found);
            if let Err(error) = rest {
                cannot_start(&error, report);
            }
        }
        Err(error) => {
            let mut detail = with_causes(error.as_ref());
            if let Some((trial, file)) = trial.zip(file.as_ref()) {
                detail = detail.replace(&*trial.to_string_lossy(), &file.to_string_lossy());
            }
            report.fail("database", detail, advice(&error, file.is_some()));
        }
    }
}

/// For any cause but the database.
pub(super) fn cannot_start(error: &anyhow::Error, report: &mut Report) {
    let (name, advice) = if error.is::<LostKey>() {
        (
            "encryption",
            "Put the key that was in use back in encryption_keys: a copy of the settings may have it. A new key cannot replace it.\n\
             To change keys, write the new one first and keep the old one after it. The service will not start until then.",
        )
    } else {
        (
            "settings",
            "Fix it in the settings: the service will not start.",
        )
    };
    report.fail(name, with_causes(error.as_ref()), advice);
}

/// Opening the real database would migrate it, so the rest of a start is tried on an empty one.
async fn open_a_stand_in(
    mut settings: Settings,
    are_settings_sound: bool,
    report: &mut Report,
) -> anyhow::Result<anyhow::Result<()>> {
    let folder = tempfile::tempdir()?;
    settings.database = DatabaseLocation::sqlite(&folder.path().join("satim.db"));
    open(settings, are_settings_sound, report).await
}

/// The outer error is the database's, and the inner one anything else that stops a start.
async fn open(
    settings: Settings,
    are_settings_sound: bool,
    report: &mut Report,
) -> anyhow::Result<anyhow::Result<()>> {
    Database::open(settings.database.expose(), settings.scope()?)
        .await?
        .close()
        .await;
    if !are_settings_sound {
        return Ok(Ok(()));
    }
    let service = match Service::open(settings).await {
        Ok(service) => service,
        Err(error) if kind_of(&error).is_some_and(|kind| kind != ErrorKind::Invalid) => {
            return Err(error);
        }
        Err(error) => return Ok(Err(error)),
    };
    let rest = web::router(&service)
        .and_then(|_| service.worker())
        .map(drop);
    let read = state::check(&service, report).await;
    service.database.close().await;
    read.map(|()| rest)
}

fn kind_of(error: &anyhow::Error) -> Option<ErrorKind> {
    let database_error = match error.downcast_ref::<satim_payments::Error>() {
        Some(error) => error.database_error(),
        None => error.downcast_ref(),
    };
    database_error.map(satim_inbox::Error::kind)
}

fn advice(error: &anyhow::Error, is_sqlite: bool) -> &'static str {
    let says = |words| with_causes(error.as_ref()).contains(words);
    match kind_of(error) {
        Some(ErrorKind::NewerDatabase) => {
            "Run the release that last served it. It was left untouched."
        }
        _ if is_sqlite => {
            "`database` must name a SQLite file, in a folder that exists and that this user can write to.\n\
             Its disk must have room, and no other program may keep it locked."
        }
        _ if says("invalid peer certificate") => {
            "The host in `database` must be the one that the certificate names.\n\
             If the system does not know its authority, add sslrootcert=/path/to/authority.pem to the URL."
        }
        _ => {
            "Check that PostgreSQL is running, and the host, port, user, password and name in `database`.\n\
             It must take writes: not a read-only replica, and not on a full disk."
        }
    }
}
