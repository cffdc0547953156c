//! Parses GPX and OpenStreetMap XML into roads.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::{
    source_file::SourceFile,
    ways::{GeoPoint, MAX_NAME_CHARS, ParsedRoads, Way},
};
use crate::files::Problem;

/// The XML parser recurses, so deep nesting would overflow the stack. Real files have under ten
/// levels.
const MAX_DEPTH: usize = 100;

/// The delimiters of comments, CDATA and processing instructions, after their opening `<`.
const NON_ELEMENTS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

/// The offset of the first `>` that is not inside quotes, or else the length of the text.
fn tag_end(text: &str) -> usize {
    let mut open_quote = None;
    for (offset, character) in text.char_indices() {
        match (open_quote, character) {
            (None, '>') => return offset,
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    text.len()
}

/// How deeply the elements are nested, found without recursion.
fn nesting_depth(text: &str) -> usize {
    let mut rest = text;
    let mut depth = 0_usize;
    let mut deepest = 0;
    while let Some((_, markup)) = rest.split_once('<') {
        let non_element =
            NON_ELEMENTS.iter().find_map(|(open, close)| Some((markup.strip_prefix(open)?, close)));
        if let Some((body, close)) = non_element {
            rest = body.split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        let (tag, after) = markup.split_at(tag_end(markup));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        deepest = deepest.max(depth);
        rest = after;
    }
    deepest
}

pub fn parse(input: SourceFile) -> Result<ParsedRoads, Problem> {
    if nesting_depth(input.text) > MAX_DEPTH {
        return Err(input
            .problem(format!("its elements are nested over {MAX_DEPTH} deep"), "export it again"));
    }
    let document = Document::parse(input.text).map_err(|error| {
        let line = error.pos().row as usize;
        let column = error.pos().col as usize;
        input.problem_at(line, column, format!("not valid XML: {error}"), "export it again")
    })?;
    let root = document.root_element();
    match root.tag_name().name() {
        "gpx" => parse_gpx(input, root),
        "osm" => parse_osm(input, root),
        other => Err(input.problem(
            format!("this XML is <{other}>, not <gpx> or <osm>"),
            "export the roads as GPX, GeoJSON or OpenStreetMap XML",
        )),
    }
}

fn children<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn child_text(node: Node, child: &str) -> Option<String> {
    let text = children(node, child).next()?.text()?.trim();
    (!text.is_empty()).then(|| text.chars().take(MAX_NAME_CHARS).collect())
}

fn parse_point(input: SourceFile, node: Node) -> Result<GeoPoint, Problem> {
    let problem =
        |message: &str, help: &str| input.problem(message, help).at(input.text, node.range());
    let degrees = |key: &str| node.attribute(key).and_then(|it| it.trim().parse().ok());
    let height = child_text(node, "ele").map(|it| it.parse()).transpose();
    let height = height
        .map_err(|_| problem("this point's <ele> is not a number", "write metres, as in 102.5"))?;
    let point =
        degrees("lat").zip(degrees("lon")).and_then(|(lat, lon)| GeoPoint::new(lat, lon, height));
    point.ok_or_else(|| {
        problem(
            "this point has no usable `lat` and `lon`",
            "give degrees with a decimal point: `lat` from -90 to 90, and `lon` from -180 to 180",
        )
    })
}

fn parse_gpx(input: SourceFile, root: Node) -> Result<ParsedRoads, Problem> {
    let parse_points = |line, point| {
        children(line, point).map(|it| parse_point(input, it)).collect::<Result<_, _>>()
    };
    let mut ways = Vec::new();
    for track in children(root, "trk") {
        let name = child_text(track, "name");
        for (index, segment) in children(track, "trkseg").enumerate() {
            let way = Way::gps_track(name.clone(), parse_points(segment, "trkpt")?);
            ways.push(Way { continues_previous: index > 0, ..way });
        }
    }
    for route in children(root, "rte") {
        ways.push(Way::gps_track(child_text(route, "name"), parse_points(route, "rtept")?));
    }
    let title = children(root, "metadata").chain([root]).find_map(|it| child_text(it, "name"));
    Ok(ParsedRoads { title: title.or_else(|| ways.first()?.name.clone()), ways, notes: Vec::new() })
}

fn parse_osm(input: SourceFile, root: Node) -> Result<ParsedRoads, Problem> {
    // Map editors leave deleted elements in the file.
    let is_live = |node: &Node| {
        node.attribute("action") != Some("delete") && node.attribute("visible") != Some("false")
    };
    let nodes: HashMap<_, _> =
        children(root, "node").filter(is_live).map(|node| (node.attribute("id"), node)).collect();
    let mut parsed = ParsedRoads::default();
    for way in children(root, "way").filter(is_live) {
        let tag = |key: &str| {
            let tag = children(way, "tag").find(|tag| tag.attribute("k") == Some(key));
            Some(tag?.attribute("v")?.chars().take(MAX_NAME_CHARS).collect::<String>())
        };
        if tag("highway").is_none() {
            continue;
        }
        // The Overpass API can put coordinates in the way itself, in place of references to nodes.
        let resolve = |nd: Node| {
            if nd.has_attribute("lat") {
                Some(parse_point(input, nd))
            } else {
                nodes.get(&nd.attribute("ref")).map(|node| parse_point(input, *node))
            }
        };
        let points =
            children(way, "nd").map(|nd| resolve(nd).transpose()).collect::<Result<Vec<_>, _>>()?;
        if points.iter().any(Option::is_none) {
            parsed.note_missing_nodes();
        }
        let lines =
            points.split(Option::is_none).map(|line| line.iter().flatten().copied().collect());
        parsed.add_tagged(lines.collect(), tag);
    }
    Ok(parsed)
}
