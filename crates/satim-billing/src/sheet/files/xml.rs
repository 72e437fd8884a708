//! An XML stream whose reader can never be made to hold much.

use std::borrow::Cow;
use std::io::{BufReader, Read, Take};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::limits::MAX_UNPACKED_BYTES;
use crate::sheet::Unreadable;

/// The reader holds a tag or a text whole.
const MAX_EVENT_BYTES: u64 = 1 << 20;
/// It also remembers the name of every element that is open.
const MAX_DEPTH: usize = 100;
const MAX_NAME_BYTES: usize = 200;

pub(super) struct Xml<R> {
    reader: Reader<Take<BufReader<R>>>,
    buffer: Vec<u8>,
    depth: usize,
}

impl<R: Read> Xml<R> {
    pub(super) fn new(source: R) -> Self {
        let mut reader = Reader::from_reader(BufReader::new(source).take(0));
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            buffer: Vec::new(),
            depth: 0,
        }
    }

    /// None at the end. An empty element comes as a start and an end.
    pub(super) fn next(&mut self) -> Result<Option<Event<'_>>, Unreadable> {
        if self.unpacked() > MAX_UNPACKED_BYTES {
            return Err(Unreadable::TooLargeUnpacked);
        }
        self.buffer.clear();
        self.reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let event = self.reader.read_event_into(&mut self.buffer);
        if self.reader.get_ref().limit() == 0 {
            return Err(Unreadable::TooMuchContent);
        }
        let event = event.or(Err(Unreadable::Damaged))?;
        match &event {
            Event::Start(tag) if self.depth == MAX_DEPTH || tag.name().0.len() > MAX_NAME_BYTES => {
                return Err(Unreadable::Damaged);
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof => return Ok(None),
            _ => {}
        }
        Ok(Some(event))
    }

    /// The next event, where the document cannot end.
    pub(super) fn expect(&mut self) -> Result<Event<'_>, Unreadable> {
        self.next()?.ok_or(Unreadable::Damaged)
    }

    /// How many bytes have been read.
    pub(super) fn unpacked(&self) -> u64 {
        self.reader.buffer_position()
    }
}

/// Each name, with a value that is still escaped.
pub(super) fn attributes<'a>(tag: &'a BytesStart) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let mut attributes = tag.attributes();
    attributes.with_checks(false);
    attributes
        .map_while(Result::ok)
        .map(|it| (it.key.0, it.value))
}

/// Empty if the tag does not have it.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Result<String, Unreadable> {
    let found = attributes(tag).find(|it| it.0 == name);
    found.map_or(Ok(String::new()), |it| unescaped(&it.1))
}

pub(super) fn unescaped(text: &str) -> Result<String, Unreadable> {
    unescape(text)
        .map(String::from)
        .or(Err(Unreadable::Damaged))
}
