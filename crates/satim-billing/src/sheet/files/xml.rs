//! The tags and text of an XML stream, one at a time and each of a bounded size.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use super::archive::MAX_RUN_BYTES;
use crate::limits::MAX_UNPACKED_BYTES;
use crate::sheet::Unreadable;

pub(super) struct Xml<R> {
    source: BufReader<R>,
    /// From after one `<` to the next, which no tag or text can hold.
    run: Vec<u8>,
    unpacked: u64,
}

/// A tag, and the text that follows it.
pub(super) struct Tag<'a> {
    /// With a slash in front if it is an end tag.
    pub(super) name: &'a str,
    /// Whether it is its own end, as `<a/>`.
    pub(super) is_empty: bool,
    attributes: &'a str,
    text: &'a str,
}

impl<R: Read> Xml<R> {
    pub(super) fn new(source: R) -> Result<Self, Unreadable> {
        let mut xml = Self {
            source: BufReader::with_capacity(64 << 10, source),
            run: Vec::new(),
            unpacked: 0,
        };
        xml.read_run()?;
        Ok(xml)
    }

    pub(super) fn next(&mut self) -> Result<Option<Tag<'_>>, Unreadable> {
        if self.read_run()? == 0 {
            return Ok(None);
        }
        let run = str::from_utf8(&self.run).or(Err(Unreadable::Damaged))?;
        let run = run.strip_suffix('<').unwrap_or(run);
        let (tag, text) = split_after_tag(run).ok_or(Unreadable::Damaged)?;
        let inside = tag.strip_suffix('/').unwrap_or(tag);
        let name_end = inside.bytes().position(|it| it.is_ascii_whitespace());
        let (name, attributes) = inside.split_at(name_end.unwrap_or(inside.len()));
        Ok(Some(Tag {
            name,
            is_empty: inside.len() < tag.len(),
            attributes,
            text,
        }))
    }

    /// The next tag, where the document cannot end.
    pub(super) fn expect(&mut self) -> Result<Tag<'_>, Unreadable> {
        self.next()?.ok_or(Unreadable::Damaged)
    }

    fn read_run(&mut self) -> Result<usize, Unreadable> {
        self.run.clear();
        let mut source = self.source.by_ref().take(MAX_RUN_BYTES as u64);
        let read = source
            .read_until(b'<', &mut self.run)
            .or(Err(Unreadable::Damaged))?;
        self.unpacked += read as u64;
        if self.unpacked > MAX_UNPACKED_BYTES {
            Err(Unreadable::TooLargeUnpacked)
        } else if read == MAX_RUN_BYTES {
            Err(Unreadable::TooMuchContent)
        } else {
            Ok(read)
        }
    }
}

/// A `>` between quotation marks does not end the tag.
fn split_after_tag(run: &str) -> Option<(&str, &str)> {
    let mut quote = None;
    let end = run.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    })?;
    Some((&run[..end], &run[end + 1..]))
}

impl<'a> Tag<'a> {
    /// Each name, with a value that is still escaped.
    pub(super) fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            let (name, after) = rest.split_once('=')?;
            let mut after = after.trim_ascii_start().chars();
            let quote = after.next()?;
            let value;
            (value, rest) = after.as_str().split_once(quote)?;
            Some((name.trim_ascii(), value))
        })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.attributes().find(|it| it.0 == name);
        found.map(|it| unescaped(it.1))
    }

    pub(super) fn text(&self) -> Cow<'a, str> {
        unescaped(self.text)
    }
}

pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('&') else {
        return text.into();
    };
    let mut plain = first.to_owned();
    for part in rest.split('&') {
        let (entity, after) = part.split_once(';').unwrap_or(("", part));
        plain.push(character(entity).unwrap_or(char::REPLACEMENT_CHARACTER));
        plain.push_str(after);
    }
    plain.into()
}

fn character(entity: &str) -> Option<char> {
    match entity {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match entity.strip_prefix("#x") {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16).ok()?,
            None => entity.strip_prefix('#')?.parse().ok()?,
        }),
    }
}
