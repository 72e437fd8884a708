use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use harfrust::{Buffer, BufferFlags, Direction, ShapeOptions, ShaperFont};
use krilla::text::{GlyphId, KrillaGlyph};

use crate::Error;

pub(crate) static REGULAR: LazyLock<Font> =
    LazyLock::new(|| Font::new(include_bytes!("../fonts/Amiri-Regular.ttf")));
pub(crate) static BOLD: LazyLock<Font> =
    LazyLock::new(|| Font::new(include_bytes!("../fonts/Amiri-Bold.ttf")));
/// For the characters that Amiri lacks. `fonts/make-fallback` makes it.
pub(crate) static FALLBACK: LazyLock<Font> =
    LazyLock::new(|| Font::new(include_bytes!("../fonts/Fallback.ttf")));

/// The glyph that a font gives for a character that it lacks.
const MISSING: u32 = 0;

/// One font file, as the shaper and the PDF writer each read it.
pub(crate) struct Font {
    pub(crate) file: &'static [u8],
    shaping: harfrust::Font,
    pub(crate) drawing: krilla::text::Font,
}

impl Font {
    fn new(file: &'static [u8]) -> Self {
        Self {
            file,
            shaping: harfrust::Font::new(file, 0).expect("the embedded font is valid"),
            drawing: krilla::text::Font::new(file.into(), 0).expect("the embedded font is valid"),
        }
    }

    /// Splits text of one direction between this font and the fallback, leftmost part first.
    pub(crate) fn cover(
        &'static self,
        text: &str,
        right_to_left: bool,
    ) -> Result<Vec<(Range<usize>, &'static Self)>, Error> {
        let mut clusters = BTreeMap::<_, bool>::new();
        for glyph in self.shape(text, right_to_left)? {
            *clusters.entry(glyph.text_range.start).or_default() |=
                glyph.glyph_id.to_u32() == MISSING;
        }
        let mut parts = vec![(0..text.len(), self)];
        for (start, is_missing) in clusters {
            let font = if is_missing { &*FALLBACK } else { self };
            if let Some((part, _)) = parts.last_mut().filter(|it| !std::ptr::eq(it.1, font)) {
                part.end = start;
                parts.push((start..text.len(), font));
            }
        }
        parts.retain(|(part, _)| !part.is_empty());
        if right_to_left {
            parts.reverse();
        }
        Ok(parts)
    }

    /// Shapes text of one direction into glyphs, leftmost first and measured in ems.
    pub(crate) fn shape(&self, text: &str, right_to_left: bool) -> Result<Vec<KrillaGlyph>, Error> {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        buffer.set_direction(if right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        let font = ShaperFont::new(&self.shaping);
        harfrust::shape(&font, &mut buffer, ShapeOptions::new())
            .map_err(|cause| Error::Typesetting(cause.to_string()))?;

        // A glyph stands for the text up to the next cluster: that is what copying it gives back.
        let infos = buffer.glyph_infos();
        let mut starts: Vec<usize> = infos.iter().map(|info| info.cluster as usize).collect();
        starts.sort_unstable();
        let em = f32::from(self.shaping.units_per_em());
        let glyphs = infos.iter().zip(buffer.glyph_positions());
        Ok(glyphs
            .map(|(info, position)| {
                let start = info.cluster as usize;
                let next = starts.get(starts.partition_point(|&other| other <= start));
                KrillaGlyph::new(
                    GlyphId::new(info.glyph_id),
                    position.x_advance as f32 / em,
                    position.x_offset as f32 / em,
                    position.y_offset as f32 / em,
                    0.0,
                    start..next.copied().unwrap_or(text.len()),
                    None,
                )
            })
            .collect())
    }
}
