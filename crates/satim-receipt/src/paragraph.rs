//! Turns one text into lines: direction, shaping and wrapping.

use std::collections::BTreeMap;
use std::ops::Range;

use krilla::text::KrillaGlyph;
use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::Error;
use crate::font::Font;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) font: &'static Font,
    pub(crate) size: f32,
    pub(crate) color: [u8; 3],
    /// `None` lets the text's first letter decide.
    pub(crate) direction: Option<Level>,
}

/// A stretch of a line in one direction.
pub(crate) struct Run {
    pub(crate) text: String,
    pub(crate) glyphs: Vec<KrillaGlyph>,
    pub(crate) width: f32,
    /// Where `text` starts in the paragraph.
    offset: usize,
}

/// The runs of one line, leftmost first.
pub(crate) struct Line {
    pub(crate) runs: Vec<Run>,
    pub(crate) style: Style,
}

impl Line {
    pub(crate) fn width(&self) -> f32 {
        self.runs.iter().map(|run| run.width).sum()
    }

    /// Generous, because Arabic marks reach far above and below the letters.
    pub(crate) fn height(&self) -> f32 {
        self.style.size * 1.55
    }
}

/// Breaks `text` into lines no wider than `width` points.
pub(crate) fn wrap(text: &str, style: Style, width: f32) -> Result<Vec<Line>, Error> {
    let text = single_spaced(text);
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let paragraph = ParagraphBidiInfo::new(&text, style.direction);
    let whole = shape(&paragraph, 0..text.len(), style)?;
    if whole.width() <= width {
        return Ok(vec![whole]);
    }
    // Lines are cut in reading order, and only then reordered and shaped, each on its own.
    // A letter next to a cut takes its final form, which may be wider: hence the spare em.
    cuts(&text, &whole, width - style.size)
        .into_iter()
        .map(|range| shape(&paragraph, range, style))
        .collect()
}

fn single_spaced(text: &str) -> String {
    let is_gap = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

fn shape(paragraph: &ParagraphBidiInfo, range: Range<usize>, style: Style) -> Result<Line, Error> {
    let (levels, ranges) = paragraph.visual_runs(range);
    let mut runs = Vec::new();
    for range in ranges {
        let offset = range.start;
        let text = paragraph.text[range].to_owned();
        let glyphs = style.font.shape(&text, levels[offset].is_rtl())?;
        let width = glyphs.iter().map(|glyph| glyph.x_advance).sum::<f32>() * style.size;
        runs.push(Run {
            text,
            glyphs,
            width,
            offset,
        });
    }
    Ok(Line { runs, style })
}

/// Cuts at the last space that fits or, inside a word too long for a line, between clusters.
fn cuts(text: &str, whole: &Line, width: f32) -> Vec<Range<usize>> {
    let mut clusters = BTreeMap::<usize, f32>::new();
    for run in &whole.runs {
        for glyph in &run.glyphs {
            let start = run.offset + glyph.text_range.start;
            *clusters.entry(start).or_default() += glyph.x_advance * whole.style.size;
        }
    }

    let mut lines = Vec::new();
    let (mut start, mut line_width, mut word_width) = (0, 0.0, 0.0);
    let mut last_space = None;
    for (at, advance) in clusters {
        if text[at..].starts_with(' ') {
            (last_space, word_width) = (Some(at), 0.0);
            line_width += advance;
            continue;
        }
        if line_width + advance > width
            && let Some(space) = last_space.take()
        {
            lines.push(start..space);
            (start, line_width) = (space + 1, word_width);
        }
        if line_width + advance > width {
            lines.push(start..at);
            (start, line_width, word_width) = (at, 0.0, 0.0);
        }
        line_width += advance;
        word_width += advance;
    }
    lines.push(start..text.len());
    lines.retain(|line| !line.is_empty());
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::font::REGULAR;

    fn lines(text: &str, width: f32) -> Vec<Line> {
        let style = Style {
            font: &REGULAR,
            size: 12.0,
            color: [0; 3],
            direction: None,
        };
        wrap(text, style, width).unwrap()
    }

    fn runs(line: &Line) -> Vec<&str> {
        line.runs.iter().map(|run| run.text.trim()).collect()
    }

    #[test]
    fn r6_arabic_letters_are_joined() {
        let ids = |text| -> Vec<_> {
            let glyphs = REGULAR.shape(text, true).unwrap();
            glyphs.iter().map(|glyph| glyph.glyph_id).collect()
        };
        let alone = ids("ع")[0];
        assert!(!ids("ععع").contains(&alone));
    }

    #[test]
    fn r6_an_id_runs_left_to_right_inside_arabic() {
        let lines = lines("الطلب AB12 مدفوع", 500.0);
        assert_eq!(runs(&lines[0]), ["مدفوع", "AB12", "الطلب"]);
    }

    #[test]
    fn r6_a_date_keeps_its_order() {
        let lines = lines("31/12/2026 12:59", 500.0);
        assert_eq!(runs(&lines[0]), ["31/12/2026 12:59"]);
    }

    #[test]
    fn arabic_wraps_with_its_first_word_on_the_first_line() {
        let lines = lines("المكتبة الوطنية", 50.0);
        let lines: Vec<_> = lines.iter().map(runs).collect();
        assert_eq!(lines, [["المكتبة"], ["الوطنية"]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn wrapping_loses_nothing_and_fits(text in "[a-zéW0-9ا-غف-يَّ \n\u{202e}\u{2068}🙂]{0,120}") {
            let mut kept = String::new();
            for mut line in lines(&text, 120.0) {
                prop_assert!(line.width() <= 120.0);
                line.runs.sort_by_key(|run| run.offset);
                kept.extend(line.runs.into_iter().map(|run| run.text));
            }
            prop_assert_eq!(kept.replace(' ', ""), text.replace([' ', '\n'], ""));
        }
    }
}
