//! Draws digits as bent pen strokes, so that no two pictures share a shape to match against.

use std::f32::consts::TAU;

use rand::random_range;
use tiny_skia::{FillRule, LineCap, LineJoin, Mask, PathBuilder, Point, Stroke, Transform};

use super::DIGITS;

/// Twice the size at which it is shown, for dense screens.
const WIDTH: u32 = 360;
const HEIGHT: u32 = 120;
const PITCH: f32 = 58.0;
/// Four shades, from the paper to the ink, make a file that is small and quick to compress.
const SHADES: [[u8; 3]; 4] = [
    [0xf6, 0xf8, 0xfa],
    [0xb0, 0xb7, 0xc0],
    [0x6a, 0x76, 0x87],
    [0x24, 0x35, 0x4d],
];

/// Each digit is one stroke, in a box 10 wide and 16 high. The points pull a curve towards them;
/// a repeated point makes a corner. The 1 has a foot and the 7 a bar, or they look alike leaning.
#[rustfmt::skip]
const STROKES: [&[(i8, i8)]; 10] = [
    &[(5, 0), (0, 0), (0, 16), (10, 16), (10, 0), (5, 0)],
    &[(1, 4), (5, 0), (5, 0), (5, 16), (5, 16), (1, 16), (1, 16), (9, 16)],
    &[(0, 4), (1, 0), (9, 0), (10, 6), (0, 16), (0, 16), (10, 16)],
    &[(1, 2), (4, -1), (10, 1), (9, 7), (4, 7), (4, 7), (10, 8), (10, 15), (4, 17), (0, 14)],
    &[(7, 16), (7, 0), (7, 0), (0, 11), (0, 11), (10, 11)],
    &[(9, 0), (2, 0), (2, 0), (1, 7), (1, 7), (10, 5), (10, 15), (4, 17), (0, 14)],
    &[(8, 0), (1, 1), (-1, 16), (10, 16), (10, 7), (3, 6), (0, 10)],
    &[(0, 0), (10, 0), (10, 0), (7, 8), (7, 8), (2, 8), (2, 8), (11, 8), (11, 8), (7, 8), (7, 8), (3, 16)],
    &[(5, 7), (0, 5), (1, 0), (9, 0), (10, 5), (-1, 10), (0, 16), (10, 16), (11, 10), (5, 7)],
    &[(10, 6), (7, 10), (0, 9), (0, 0), (11, 0), (9, 15), (2, 16)],
];

/// A PNG.
pub(super) fn draw(digits: [u8; DIGITS]) -> Option<Vec<u8>> {
    let mut canvas = Mask::new(WIDTH, HEIGHT)?;
    let (phase, margin) = (random_range(0.0..TAU), random_range(50.0..78.0));
    for (position, digit) in digits.into_iter().enumerate() {
        let x = margin + position as f32 * PITCH + random_range(-4.0..4.0);
        let y = HEIGHT as f32 / 2.0 + 12.0 * (phase + x / 45.0).sin();
        let placing = Transform::from_translate(x, y)
            .pre_rotate(random_range(-18.0..18.0))
            .pre_scale(random_range(3.6..4.6), random_range(3.6..4.4))
            .pre_translate(-5.0, -8.0);
        let mut points = shaken(STROKES.get(usize::from(digit))?);
        placing.map_points(&mut points);
        pen(&mut canvas, &points, random_range(5.0..7.0))?;
    }
    for _ in 0..3 {
        let across =
            |step: u32| Point::from_xy((step * WIDTH / 5) as f32, random_range(0.0..HEIGHT as f32));
        pen(
            &mut canvas,
            &(0..=5).map(across).collect::<Vec<_>>(),
            random_range(1.5..2.8),
        )?;
    }
    encode(&canvas).ok()
}

fn encode(canvas: &Mask) -> Result<Vec<u8>, png::EncodingError> {
    let pack = |pixels: &[u8]| pixels.iter().fold(0, |byte, ink| byte << 2 | ink >> 6);
    let pixels: Vec<u8> = canvas.data().chunks_exact(4).map(pack).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::Two);
    encoder.set_palette(SHADES.as_flattened());
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

fn shaken(stroke: &[(i8, i8)]) -> Vec<Point> {
    let shake = |value: i8| f32::from(value) + random_range(-0.5..0.5);
    stroke
        .iter()
        .map(|&(x, y)| Point::from_xy(shake(x), shake(y)))
        .collect()
}

fn pen(canvas: &mut Mask, points: &[Point], width: f32) -> Option<()> {
    let (first, last) = (points.first()?, points.last()?);
    let mut path = PathBuilder::new();
    path.move_to(first.x, first.y);
    for pair in points[1..].windows(2) {
        let (pull, next) = (pair[0], pair[1]);
        path.quad_to(
            pull.x,
            pull.y,
            pull.x.midpoint(next.x),
            pull.y.midpoint(next.y),
        );
    }
    path.line_to(last.x, last.y);
    let stroke = Stroke {
        width,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    };
    let outline = path.finish()?.stroke(&stroke, 1.0)?;
    canvas.fill_path(&outline, FillRule::Winding, true, Transform::identity());
    Some(())
}
