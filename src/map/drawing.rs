//! A list of shapes, images and text that can be written as either SVG or PNG, so that both formats
//! show the same map. Positions are in pixels from the top left.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::{Rect, Vec2, vec2};
use svg::{Node, node::element};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PathSegment, Pixmap, PixmapPaint,
    Stroke, StrokeDash, Transform,
};

use crate::{files::printable, lettering};

/// The lengths in pixels of a dash, and of the gap after it.
const DASH: [f32; 2] = [4.0, 5.0];
/// The width in pixels of the outline, in the background's colour, that keeps text legible.
const TEXT_HALO_WIDTH: f32 = 3.0;

/// An sRGB colour and its opacity.
#[derive(Clone, Copy)]
pub struct Rgba {
    /// As `0xRRGGBB`.
    rgb: u32,
    opacity: f32,
}

impl Rgba {
    pub const fn opaque(rgb: u32) -> Self {
        Self { rgb, opacity: 1.0 }
    }

    /// Multiplies the opacity by `factor`.
    pub const fn faded(self, factor: f32) -> Self {
        Self { rgb: self.rgb, opacity: self.opacity * factor }
    }

    fn paint(self) -> Paint<'static> {
        let [_, red, green, blue] = self.rgb.to_be_bytes();
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, (self.opacity * 255.0) as u8);
        paint
    }

    fn hex(self) -> String {
        format!("#{:06x}", self.rgb)
    }
}

/// How a path is drawn.
#[derive(Clone, Copy)]
pub enum Style {
    Fill,
    /// A solid line of this width.
    Solid(f32),
    /// A dashed line of this width.
    Dashed(f32),
}

enum Element {
    Image { top_left: Vec2, image: Pixmap },
    Shape { path: Path, style: Style, color: Rgba },
    Text { baseline_start: Vec2, size: f32, text: String, color: Rgba },
}

/// What is added later goes on top.
pub struct Drawing {
    pub size: Vec2,
    background: Rgba,
    elements: Vec<Element>,
}

/// Returns `None` if there are too few points to draw.
pub fn polyline(points: impl IntoIterator<Item = Vec2>, closed: bool) -> Option<Path> {
    let mut points = points.into_iter();
    let first = points.next()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x, first.y);
    for point in points {
        path.line_to(point.x, point.y);
    }
    if closed {
        path.close();
    }
    path.finish()
}

pub fn circle(centre: Vec2, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(centre.x, centre.y, radius)
}

pub fn rectangle(Rect { min, max }: Rect) -> Option<Path> {
    polyline([min, vec2(max.x, min.y), max, vec2(min.x, max.y)], true)
}

fn map_font() -> &'static [u8] {
    dejavu::sans::regular()
}

pub fn text_width(text: &str, size: f32) -> f32 {
    lettering::width(map_font(), &printable(text), size)
}

impl Drawing {
    pub fn new(size: Vec2, background: Rgba) -> Self {
        Self { size, background, elements: Vec::new() }
    }

    /// Adds an image, unless it is `None`.
    pub fn image(&mut self, top_left: Vec2, image: Option<Pixmap>) {
        if let Some(image) = image {
            self.elements.push(Element::Image { top_left, image });
        }
    }

    /// Adds a shape, unless its path is `None`.
    pub fn shape(&mut self, path: Option<Path>, style: Style, color: Rgba) {
        if let Some(path) = path {
            self.elements.push(Element::Shape { path, style, color });
        }
    }

    pub fn text(&mut self, text: &str, baseline_start: Vec2, size: f32, color: Rgba) {
        self.elements.push(Element::Text { baseline_start, size, text: printable(text), color });
    }

    /// Returns `None` if the drawing has no area. The font is a parameter so that the browser build,
    /// whose maps have no text, need not hold it.
    pub fn rasterise(&self, font: &[u8]) -> Option<Pixmap> {
        let mut pixmap = Pixmap::new(self.size.x as u32, self.size.y as u32)?;
        let whole = rectangle(Rect::from_corners(Vec2::ZERO, self.size))?;
        rasterise_path(&mut pixmap, &whole, Style::Fill, self.background);
        for item in &self.elements {
            match item {
                Element::Image { top_left, image } => {
                    let at = top_left.as_ivec2();
                    let paint = PixmapPaint::default();
                    let transform = Transform::identity();
                    pixmap.draw_pixmap(at.x, at.y, image.as_ref(), &paint, transform, None);
                }
                Element::Shape { path, style, color } => {
                    rasterise_path(&mut pixmap, path, *style, *color);
                }
                Element::Text { baseline_start, size, text, color } => {
                    if let Some(path) = lettering::outline(font, text, *baseline_start, *size) {
                        let halo = Style::Solid(TEXT_HALO_WIDTH);
                        rasterise_path(&mut pixmap, &path, halo, self.background);
                        rasterise_path(&mut pixmap, &path, Style::Fill, *color);
                    }
                }
            }
        }
        Some(pixmap)
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        Ok(self.rasterise(map_font()).context("the picture has no size")?.encode_png()?)
    }

    pub fn to_svg(&self) -> Result<Vec<u8>> {
        let Vec2 { x: width, y: height } = self.size;
        let background = element::Rectangle::new()
            .set("width", width)
            .set("height", height)
            .set("fill", self.background.hex());
        let mut document = svg::Document::new()
            .set("viewBox", (0.0, 0.0, width, height))
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .set("fill-rule", "evenodd")
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(background);
        for item in &self.elements {
            match item {
                Element::Image { top_left, image } => document.append(svg_image(*top_left, image)?),
                Element::Shape { path, style, color } => {
                    document.append(svg_path(path, *style, *color));
                }
                Element::Text { baseline_start, size, text, color } => document.append(
                    element::Text::new(text)
                        .set("x", baseline_start.x)
                        .set("y", baseline_start.y)
                        .set("font-size", *size)
                        .set("fill", color.hex())
                        .set("stroke", self.background.hex())
                        .set("stroke-width", TEXT_HALO_WIDTH)
                        .set("paint-order", "stroke"),
                ),
            }
        }
        Ok(document.to_string().into_bytes())
    }
}

fn rasterise_path(pixmap: &mut Pixmap, path: &Path, style: Style, color: Rgba) {
    let paint = color.paint();
    let transform = Transform::identity();
    let stroke = |width, dash| Stroke {
        width,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash,
        ..Stroke::default()
    };
    match style {
        Style::Fill => pixmap.fill_path(path, &paint, FillRule::EvenOdd, transform, None),
        Style::Solid(width) => {
            pixmap.stroke_path(path, &paint, &stroke(width, None), transform, None);
        }
        Style::Dashed(width) => {
            let dash = StrokeDash::new(DASH.into(), 0.0);
            pixmap.stroke_path(path, &paint, &stroke(width, dash), transform, None);
        }
    }
}

/// Embeds the image as a PNG.
fn svg_image(top_left: Vec2, image: &Pixmap) -> Result<element::Image> {
    let png = BASE64_STANDARD.encode(image.encode_png()?);
    Ok(element::Image::new()
        .set("x", top_left.x)
        .set("y", top_left.y)
        .set("width", image.width())
        .set("height", image.height())
        .set("href", format!("data:image/png;base64,{png}")))
}

fn svg_path(path: &Path, style: Style, color: Rgba) -> element::Path {
    let data: String = path.segments().map(svg_path_command).collect();
    let node = element::Path::new().set("d", data).set("opacity", color.opacity);
    let stroked = |node: element::Path, width: f32| {
        node.set("fill", "none").set("stroke", color.hex()).set("stroke-width", width)
    };
    match style {
        Style::Fill => node.set("fill", color.hex()),
        Style::Solid(width) => stroked(node, width),
        Style::Dashed(width) => stroked(node, width).set("stroke-dasharray", DASH.to_vec()),
    }
}

fn svg_path_command(segment: PathSegment) -> String {
    let (letter, points) = match segment {
        PathSegment::MoveTo(to) => ("M", vec![to]),
        PathSegment::LineTo(to) => ("L", vec![to]),
        PathSegment::QuadTo(control, to) => ("Q", vec![control, to]),
        PathSegment::CubicTo(first, second, to) => ("C", vec![first, second, to]),
        PathSegment::Close => ("Z", Vec::new()),
    };
    let mut command = letter.to_owned();
    for point in points {
        command += &format!("{:.1} {:.1} ", point.x, point.y);
    }
    command
}
