//! One description of a picture, in pixels from its top left, that can become SVG or PNG.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::{Rect, Vec2, vec2};
use svg::{Node, node::element};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PathSegment, Pixmap, PixmapPaint,
    Stroke, StrokeDash, Transform,
};

use crate::{files::printable, lettering};

/// Pixels of line and of gap.
const DASH: [f32; 2] = [4.0, 5.0];

/// A colour as `0xRRGGBB`, and how opaque it is.
#[derive(Clone, Copy)]
pub struct Ink(pub u32, pub f32);

impl Ink {
    pub const fn faded(self, by: f32) -> Self {
        Self(self.0, self.1 * by)
    }

    fn paint(self) -> Paint<'static> {
        let ([_, red, green, blue], mut paint) = (self.0.to_be_bytes(), Paint::default());
        paint.set_color_rgba8(red, green, blue, (self.1 * 255.0) as u8);
        paint
    }

    fn hex(self) -> String {
        format!("#{:06x}", self.0)
    }
}

#[derive(Clone, Copy)]
pub enum Pen {
    Fill,
    /// With its width.
    Line(f32),
    Dashed(f32),
}

enum Mark {
    Picture(Vec2, Pixmap),
    Shape(Path, Pen, Ink),
    /// `at` is the left end of the baseline.
    Text {
        at: Vec2,
        size: f32,
        text: String,
        ink: Ink,
    },
}

pub struct Drawing {
    pub size: Vec2,
    paper: Ink,
    marks: Vec<Mark>,
}

pub fn line(points: impl IntoIterator<Item = Vec2>, closed: bool) -> Option<Path> {
    let (mut path, mut points) = (PathBuilder::new(), points.into_iter());
    let first = points.next()?;
    path.move_to(first.x, first.y);
    points.for_each(|point| path.line_to(point.x, point.y));
    if closed {
        path.close();
    }
    path.finish()
}

pub fn circle(middle: Vec2, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(middle.x, middle.y, radius)
}

pub fn rectangle(Rect { min, max }: Rect) -> Option<Path> {
    line([min, vec2(max.x, min.y), max, vec2(min.x, max.y)], true)
}

pub fn text_width(text: &str, size: f32) -> f32 {
    lettering::width(dejavu::sans::regular(), &printable(text), size)
}

fn path_data(path: &Path) -> String {
    let step = |segment| {
        let (verb, points) = match segment {
            PathSegment::MoveTo(to) => ("M", vec![to]),
            PathSegment::LineTo(to) => ("L", vec![to]),
            PathSegment::QuadTo(by, to) => ("Q", vec![by, to]),
            PathSegment::CubicTo(a, b, to) => ("C", vec![a, b, to]),
            PathSegment::Close => ("Z", Vec::new()),
        };
        points.iter().fold(verb.to_owned(), |step, at| format!("{step}{:.1} {:.1} ", at.x, at.y))
    };
    path.segments().map(step).collect()
}

impl Drawing {
    pub fn new(size: Vec2, paper: Ink) -> Self {
        Self { size, paper, marks: Vec::new() }
    }

    pub fn picture(&mut self, at: Vec2, picture: Option<Pixmap>) {
        self.marks.extend(picture.map(|picture| Mark::Picture(at, picture)));
    }

    pub fn shape(&mut self, path: Option<Path>, pen: Pen, ink: Ink) {
        self.marks.extend(path.map(|path| Mark::Shape(path, pen, ink)));
    }

    pub fn text(&mut self, text: &str, at: Vec2, size: f32, ink: Ink) {
        self.marks.push(Mark::Text { at, size, text: printable(text), ink });
    }

    pub fn pixels(&self) -> Option<Pixmap> {
        let mut sheet = Pixmap::new(self.size.x as u32, self.size.y as u32)?;
        let unmoved = Transform::identity();
        let draw = |sheet: &mut Pixmap, path: &Path, pen: Pen, ink: Ink| match pen {
            Pen::Fill => sheet.fill_path(path, &ink.paint(), FillRule::EvenOdd, unmoved, None),
            Pen::Line(width) | Pen::Dashed(width) => {
                let stroke = Stroke {
                    width,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    dash: StrokeDash::new(DASH.into(), 0.0)
                        .filter(|_| matches!(pen, Pen::Dashed(_))),
                    ..Stroke::default()
                };
                sheet.stroke_path(path, &ink.paint(), &stroke, unmoved, None);
            }
        };
        draw(
            &mut sheet,
            &rectangle(Rect::from_corners(Vec2::ZERO, self.size))?,
            Pen::Fill,
            self.paper,
        );
        for mark in &self.marks {
            match mark {
                Mark::Picture(at, picture) => {
                    let (at, paint) = (at.as_ivec2(), PixmapPaint::default());
                    sheet.draw_pixmap(at.x, at.y, picture.as_ref(), &paint, unmoved, None);
                }
                Mark::Shape(path, pen, ink) => draw(&mut sheet, path, *pen, *ink),
                Mark::Text { at, size, text, ink } => {
                    if let Some(path) =
                        lettering::outline(dejavu::sans::regular(), text, *at, *size)
                    {
                        draw(&mut sheet, &path, Pen::Line(3.0), self.paper);
                        draw(&mut sheet, &path, Pen::Fill, *ink);
                    }
                }
            }
        }
        Some(sheet)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        Ok(self.pixels().context("the picture has no size")?.encode_png()?)
    }

    pub fn svg(&self) -> Result<Vec<u8>> {
        let (width, height) = self.size.into();
        let paper = element::Rectangle::new().set("width", width).set("height", height);
        let mut sheet = svg::Document::new()
            .set("viewBox", (0.0, 0.0, width, height))
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .set("fill-rule", "evenodd")
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(paper.set("fill", self.paper.hex()));
        for mark in &self.marks {
            match mark {
                Mark::Picture(at, picture) => {
                    let png = BASE64_STANDARD.encode(picture.encode_png()?);
                    let image = element::Image::new().set("x", at.x).set("y", at.y);
                    let image = image.set("width", picture.width()).set("height", picture.height());
                    sheet.append(image.set("href", format!("data:image/png;base64,{png}")));
                }
                Mark::Shape(path, pen, ink) => {
                    let path = element::Path::new().set("d", path_data(path)).set("opacity", ink.1);
                    let stroked = |path: element::Path, width: f32| {
                        path.set("fill", "none").set("stroke", ink.hex()).set("stroke-width", width)
                    };
                    sheet.append(match *pen {
                        Pen::Fill => path.set("fill", ink.hex()),
                        Pen::Line(width) => stroked(path, width),
                        Pen::Dashed(width) => {
                            stroked(path, width).set("stroke-dasharray", DASH.to_vec())
                        }
                    });
                }
                Mark::Text { at, size, text, ink } => {
                    let text = element::Text::new(text).set("x", at.x).set("y", at.y);
                    let text = text.set("font-size", *size).set("fill", ink.hex());
                    let halo = text.set("stroke", self.paper.hex()).set("stroke-width", 3);
                    sheet.append(halo.set("paint-order", "stroke"));
                }
            }
        }
        Ok(sheet.to_string().into_bytes())
    }
}
