//! Speaks the digits, for a customer who cannot see the picture.

use std::io::Cursor;

use hound::{WavReader, WavWriter};
use rand::random_range;
use satim::Language;

use super::DIGITS;

/// The digits from 0 to 9, one in each second. `voices/record` makes them.
fn recording(language: Language) -> &'static [u8] {
    match language {
        Language::Arabic => include_bytes!("../../../../voices/ar.wav"),
        Language::English => include_bytes!("../../../../voices/en.wav"),
        _ => include_bytes!("../../../../voices/fr.wav"),
    }
}

/// A WAV. Its pace, pauses and hiss are random, so no stretch of it is ever heard twice.
pub(super) fn say(digits: [u8; DIGITS], language: Language) -> hound::Result<Vec<u8>> {
    let mut reader = WavReader::new(recording(language))?;
    let format = reader.spec();
    let samples = reader.samples::<i8>().collect::<Result<Vec<_>, _>>()?;
    let second = format.sample_rate as usize;

    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, format)?;
    for digit in digits {
        let word = &samples[usize::from(digit) * second..][..second];
        let pause = std::iter::repeat_n(0, random_range(second / 4..second / 2));
        let pace = random_range(0.94..1.06);
        let word = (0..).map_while(|step| sample_at(word, step as f32 * pace));
        for sample in pause.chain(word) {
            writer.write_sample(sample.saturating_add(random_range(-1..=1)))?;
        }
    }
    writer.finalize()?;
    Ok(file.into_inner())
}

/// The sound between two samples. None past the end.
fn sample_at(word: &[i8], time: f32) -> Option<i8> {
    let [before, after] = word.get(time as usize..)?.first_chunk()?.map(f32::from);
    Some((before + (after - before) * time.fract()) as i8)
}
