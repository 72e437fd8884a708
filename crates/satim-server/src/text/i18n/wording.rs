use satim::Language;

use super::{CHECKOUT, position_of};

/// Each text that customers read, with its key, written as a shop would write its own.
pub(crate) fn checkout_wording(language: Language) -> Vec<(&'static str, String)> {
    let mut texts: Vec<(&str, String)> = Vec::new();
    let lines = CHECKOUT[position_of(language)].lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        match (line.split_once(" ="), texts.last_mut()) {
            (Some((key, text)), _) if !line.starts_with(' ') => texts.push((key, text.into())),
            (_, Some((_, text))) => text.extend(["\n", line.trim()]),
            _ => {}
        }
    }
    let trimmed = |(key, text): (_, String)| (key, text.trim().to_owned());
    texts.into_iter().map(trimmed).collect()
}
