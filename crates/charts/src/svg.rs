//! Writes a canvas's shapes as SVG.
//!
//! Each shape carries its light colour as an attribute, which every viewer understands, and a
//! class named for its dark one. Class names mean the same in every chart, so that several charts
//! can be inlined in one page.

use crate::canvas::Shape;
use crate::text::{FAMILY, SIZE_ADJUST};
use crate::{Anchor, Color, Dash, Xy, printable};
use std::collections::BTreeSet;
use std::fmt::Write;

pub(crate) fn document(shapes: &[Shape], title: &str, (width, height): Xy) -> String {
    let (mut body, mut dark) = (String::new(), BTreeSet::new());
    let mut paint = |property: &'static str, color: Color| {
        dark.insert((property, color.dark));
        format!(
            r##"{property}="#{:06x}" class="{}{:06x}""##,
            color.light,
            &property[..1],
            color.dark
        )
    };
    for shape in shapes {
        let element = match shape {
            Shape::Line(points, color, width, dash) => {
                let dashes = match dash {
                    Dash::Solid => "",
                    Dash::Dashed => r#" stroke-dasharray="7 4""#,
                    Dash::Dotted => r#" stroke-dasharray="2.5 3.5""#,
                };
                format!(
                    r#"<path d="{}" {} stroke-width="{width}"{dashes}/>"#,
                    path(points),
                    paint("stroke", *color)
                )
            }
            Shape::Polygon(corners, color) => format!(
                r#"<path d="{}Z" {}/>"#,
                path(corners),
                paint("fill", *color)
            ),
            Shape::Disc((x, y), radius, color) => format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {}/>"#,
                paint("fill", *color)
            ),
            Shape::Text((x, y), text, font) => {
                let anchor = match font.anchor {
                    Anchor::Start => "",
                    Anchor::Middle => r#" text-anchor="middle""#,
                    Anchor::End => r#" text-anchor="end""#,
                };
                let (baseline, size, bold) = (
                    y + 0.35 * font.size,
                    font.size,
                    if font.bold {
                        r#" font-weight="bold""#
                    } else {
                        ""
                    },
                );
                format!(
                    r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size}"{anchor}{bold} {}>{}</text>"#,
                    paint("fill", font.color),
                    escaped(text)
                )
            }
            Shape::Tip(Some(text)) => format!("<g><title>{}</title>", escaped(text)),
            Shape::Tip(None) => "</g>".into(),
            Shape::Target(area, data) => format!(
                r#"<path d="{}Z" pointer-events="all"{}/>"#,
                path(&area.corners()),
                String::from_iter(
                    data.iter()
                        .map(|(name, value)| format!(r#" data-{name}="{value}""#))
                )
            ),
        };
        body += &element;
        if matches!(shape, Shape::Text(..) | Shape::Tip(None)) {
            body.push('\n');
        }
    }
    let rule = |(property, color): (&str, u32)| {
        format!(".{}{color:06x}{{{property}:#{color:06x}}}", &property[..1])
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" aria-label=\"{}\" fill=\"none\" font-family=\"{FAMILY}\">\n\
         <style>text{{font-size-adjust:{SIZE_ADJUST}}} @media (prefers-color-scheme: dark) {{{}}}</style>\n{body}</svg>\n",
        escaped(title),
        String::from_iter(dark.into_iter().map(rule))
    )
}

fn escaped(text: &str) -> String {
    maud::html!((printable(text))).into_string()
}

fn path(points: &[Xy]) -> String {
    let (mut path, tenths) = (String::from("M"), |value: f64| {
        (value * 10.0).round() / 10.0
    });
    for &(x, y) in points {
        let _ = write!(path, "{} {} ", tenths(x), tenths(y));
    }
    path.trim_end().into()
}
