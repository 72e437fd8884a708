//! Turns one text into lines: direction, shaping and wrapping.

use std::collections::BTreeMap;
use std::ops::Range;

use krilla::text::KrillaGlyph;
use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::font::Font;
use crate::{Error, direction};

const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) font: &'static Font,
    pub(crate) size: f32,
    pub(crate) color: [u8; 3],
    /// The receipt's.
    pub(crate) direction: Level,
    /// The text may be in any language, so its own letters have a say in its direction.
    pub(crate) is_quoted: bool,
}

/// A stretch of a line in one direction and one font.
pub(crate) struct Run {
    pub(crate) text: String,
    pub(crate) font: &'static Font,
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

/// Breaks `text` at its line breaks, and into lines no wider than `width` points.
pub(crate) fn wrap(text: &str, style: Style, width: f32) -> Result<Vec<Line>, Error> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let mut lines = Vec::new();
    for paragraph in text.replace("\r\n", "\n").split_terminator(LINE_BREAKS) {
        lines.extend(wrap_paragraph(&single_spaced(paragraph), style, width)?);
    }
    Ok(lines)
}

fn wrap_paragraph(text: &str, mut style: Style, width: f32) -> Result<Vec<Line>, Error> {
    if style.is_quoted {
        style.direction = direction::of_quoted(text, style.direction);
    }
    if text.is_empty() {
        let runs = Vec::new();
        return Ok(vec![Line { runs, style }]);
    }
    let numbers = direction::numbers(text);
    let mut paragraph = ParagraphBidiInfo::new(text, Some(style.direction));
    direction::join_groups(&mut paragraph.levels, &numbers);
    let whole = shape(&paragraph, 0..text.len(), style)?;
    if whole.width() <= width {
        return Ok(vec![whole]);
    }
    // Lines are cut in reading order, and only then reordered and shaped, each on its own.
    // A letter next to a cut takes its final form, which may be wider: hence the spare em.
    cuts(text, &numbers, &whole, width - style.size)
        .into_iter()
        .map(|range| shape(&paragraph, range, style))
        .collect()
}

fn single_spaced(text: &str) -> String {
    let is_gap = |c: char| c == ' ' || c.is_control();
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

fn shape(paragraph: &ParagraphBidiInfo, range: Range<usize>, style: Style) -> Result<Line, Error> {
    let (levels, ranges) = paragraph.visual_runs(range);
    let mut runs = Vec::new();
    for range in ranges {
        let (start, right_to_left) = (range.start, levels[range.start].is_rtl());
        let stretch = &paragraph.text[range];
        for (part, font) in style.font.cover(stretch, right_to_left)? {
            let offset = start + part.start;
            let text = stretch[part].to_owned();
            let glyphs = font.shape(&text, right_to_left)?;
            let width = glyphs.iter().map(|glyph| glyph.x_advance).sum::<f32>() * style.size;
            runs.push(Run {
                text,
                font,
                glyphs,
                width,
                offset,
            });
        }
    }
    Ok(Line { runs, style })
}

/// Cuts at the last space that fits or, inside a word too long for a line, between clusters.
/// A number in groups counts as one word.
fn cuts(text: &str, numbers: &[Range<usize>], whole: &Line, width: f32) -> Vec<Range<usize>> {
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
        if text[at..].starts_with(' ') && !numbers.iter().any(|it| it.contains(&at)) {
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
        lines_in(Level::rtl(), text, width)
    }

    fn lines_in(direction: Level, text: &str, width: f32) -> Vec<Line> {
        let style = Style {
            font: &REGULAR,
            size: 12.0,
            color: [0; 3],
            direction,
            is_quoted: true,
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

    #[test]
    fn a_number_in_groups_is_one_run_from_left_to_right() {
        for number in [
            "0550 12 34 56",
            "+213 550 12 34 56",
            "+213 (0) 550 12 34 56",
            "(021) 12.34.56",
            "021-12-34-56",
            "021 - 12 - 34",
            "٠٥٥٠ ١٢ ٣٤ ٥٦",
            "۰۵۵۰ ۱۲ ۳۴",
            "1\u{202f}250\u{202f}000.00",
            "2026-12-31 12:59",
        ] {
            for receipt in [Level::rtl(), Level::ltr()] {
                let line = &lines_in(receipt, &format!("الهاتف: {number} فقط"), 500.0)[0];
                assert_eq!(runs(line), ["فقط", number, "الهاتف:"]);
                assert!(
                    line.runs[1]
                        .glyphs
                        .is_sorted_by_key(|it| it.text_range.start)
                );
                assert_eq!(runs(&lines_in(receipt, number, 500.0)[0]), [number]);
            }
        }
    }

    #[test]
    fn numbers_in_a_list_still_follow_the_arabic() {
        let lines = lines("المقاسات 38، 40", 500.0);
        assert_eq!(runs(&lines[0]), ["40", "،", "38", "المقاسات"]);
    }

    #[test]
    fn a_line_does_not_end_inside_a_number() {
        let lines = lines("الهاتف الثابت 0550 12 34 56", 110.0);
        assert_eq!(runs(&lines[1]), ["0550 12 34 56"]);
    }

    #[test]
    fn only_a_text_in_both_scripts_takes_the_receipts_direction() {
        let (arabic, french) = (Level::rtl(), Level::ltr());
        for (receipt, text, leftmost_first) in [
            (
                arabic,
                "iPhone 15 مستعمل",
                ["مستعمل", "iPhone 15"].as_slice(),
            ),
            (french, "iPhone 15 مستعمل", &["iPhone 15", "مستعمل"]),
            (french, "كتاب de poche", &["كتاب", "de poche"]),
            (arabic, "Livre de poche !", &["Livre de poche !"]),
            (french, "3 كتب!", &["كتب!", "3"]),
        ] {
            assert_eq!(runs(&lines_in(receipt, text, 500.0)[0]), leftmost_first);
        }
    }

    #[test]
    fn line_breaks_are_kept_however_they_are_written() {
        let lines = lines("\nun\r\ndeux\n\ntrois\rquatre\u{2028}cinq\n", 500.0);
        let lines: Vec<_> = lines.iter().map(|it| runs(it).concat()).collect();
        assert_eq!(lines, ["un", "deux", "", "trois", "quatre", "cinq"]);
    }

    #[test]
    fn symbols_have_glyphs_and_keep_their_place() {
        let symbols = "№✓→←⇒✔✗★♥•™€½⅓≤≠①■▶☎✉⚠Ω℃Жⵜɛɣḍ";
        for text in [symbols.into(), format!("جديد {symbols} مضمون")] {
            let runs = lines(&text, 900.0).remove(0).runs;
            let mut glyphs = runs.iter().flat_map(|run| &run.glyphs);
            assert!(glyphs.all(|glyph| glyph.glyph_id.to_u32() != 0));
        }
        let lines = lines("جديد ✓ مضمون", 500.0);
        assert_eq!(runs(&lines[0]), ["مضمون", "✓", "جديد"]);
    }

    #[test]
    fn the_space_in_an_amount_is_narrow() {
        let [none, narrow, usual] =
            ["1250", "1\u{202f}250", "1 250"].map(|text| lines(text, 500.0)[0].width());
        assert!(
            none + 1.0 < narrow && narrow < usual,
            "{none} {narrow} {usual}"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn wrapping_loses_nothing_and_fits(text in "[a-zéW0-9ا-غف-يَّ \n\u{202e}\u{2068}🙂✓+()]{0,120}") {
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
