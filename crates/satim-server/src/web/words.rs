//! Text that someone else wrote, as HTML that reads in the right order on a page of any language.

use askama::Template;
use askama::filters::HtmlSafe;
use satim::Language;

use crate::text::direction::{Piece, is_right_to_left, pieces};

#[derive(Template)]
#[template(path = "words.html")]
pub(crate) struct Words<'a> {
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    direction: &'static str,
    pieces: Vec<Piece<'a>>,
}

/// Its own template escapes the text.
impl HtmlSafe for Words<'_> {}

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a str, page: Language) -> Self {
        let lines = text.lines().map(|line| {
            let is_right_to_left = is_right_to_left(line, page == Language::Arabic);
            Line {
                direction: if is_right_to_left { "rtl" } else { "ltr" },
                pieces: pieces(line, is_right_to_left),
            }
        });
        Self {
            lines: lines.collect(),
        }
    }
}
