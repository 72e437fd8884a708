//! A file that root makes in one of the service's folders must not keep the service out.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::{DatabaseLocation, secrets};

/// Makes the file of a SQLite database that root is about to create. SQLite gives its log the
/// same owner.
pub(crate) fn prepare(database: &DatabaseLocation) {
    if let Some(file) = database.sqlite_file()
        && heir(file).is_some()
    {
        // Opening the database reports whatever is wrong with the path.
        drop(secrets::create_new(file));
    }
}

/// Opens a file that is only there to be locked, and makes it if need be.
pub(crate) fn open_lock(file: &Path) -> io::Result<File> {
    match secrets::create_new(file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().write(true).open(file)
        }
        made => made,
    }
}

/// Makes a folder and its parents, unless they exist.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let new = Vec::from_iter(folder.ancestors().take_while(|it| !it.exists()));
    fs::create_dir_all(&folder)?;
    new.into_iter().rev().try_for_each(hand_over)
}

/// Gives a new file to the service's user, if we are root and its folder is that user's or group's.
pub(crate) fn hand_over(file: &Path) -> io::Result<()> {
    match heir(file) {
        // That user may write in the folder, so a link is never followed.
        #[cfg(unix)]
        Some((user, group)) => std::os::unix::fs::lchown(file, Some(user), Some(group)),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn heir(file: &Path) -> Option<(u32, u32)> {
    use std::os::unix::fs::MetadataExt;

    use nix::unistd::{Uid, User};

    /// The one that the Debian package and the Dockerfile make.
    const SERVICE_USER: &str = "satim";

    if !Uid::effective().is_root() {
        return None;
    }
    let user = User::from_name(SERVICE_USER).ok()??;
    let (user, group) = (user.uid.as_raw(), user.gid.as_raw());
    let folder = std::path::absolute(file).ok()?.parent()?.metadata().ok()?;
    (folder.uid() == user || folder.gid() == group).then_some((user, group))
}

#[cfg(not(unix))]
fn heir(_: &Path) -> Option<(u32, u32)> {
    None
}
