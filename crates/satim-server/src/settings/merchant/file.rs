//! A merchant's file, as `satim merchants apply` reads it.

use std::path::{Component, Path};

use anyhow::{Context, anyhow, ensure};
use toml::Value;

use super::{Document, LOGOS};
use crate::settings::{Image, file};

impl Document {
    /// Puts the logos that the file names inside the document.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        ensure!(path.exists(), "there is no file at {}", path.display());
        let mut document = Self(file::read(path)?);
        for (table, key) in LOGOS {
            let value = document.0.get_mut(table).and_then(|it| it.get_mut(key));
            if let Some(Value::String(logo)) = value
                && !logo.starts_with("data:")
            {
                let image = beside(path, Path::new(logo));
                let image = image.with_context(|| format!("{}: {table}.{key}", path.display()))?;
                *logo = image.data_url();
            }
        }
        Ok(document)
    }
}

/// The file may have come from the merchant, so it names nothing outside its own folder.
fn beside(settings: &Path, logo: &Path) -> anyhow::Result<Image> {
    let outside = "a merchant's logo must be in the folder of this file, or in a folder below it";
    let folder = settings.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new(".")).canonicalize()?;
    let path = folder.join(logo);
    let climbs = logo.components().any(|it| it == Component::ParentDir);
    ensure!(!climbs && path.starts_with(&folder), outside);
    let real = path.canonicalize();
    let real = real.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(real.starts_with(&folder) && real.is_file(), outside);
    Image::read(&real).map_err(|cause| anyhow!(cause))
}
