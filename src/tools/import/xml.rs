//! Reads GPX and OpenStreetMap XML.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::{
    Input, LONGEST_NAME,
    survey::{Fix, Survey, Way},
};
use crate::files::Problem;

/// The parser takes stack for each level of nesting; real files have under ten.
const DEEPEST: usize = 100;

/// How deeply the elements are nested.
fn depth(text: &str) -> usize {
    let (mut rest, mut depth, mut deepest) = (text, 0_usize, 0);
    while let Some((_, tag)) = rest.split_once('<') {
        let asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        rest = match asides.iter().find_map(|(open, close)| Some((tag.strip_prefix(open)?, close)))
        {
            Some((aside, close)) => aside.split_once(close).map_or("", |(_, after)| after),
            None => {
                let mut quote = None;
                let end = tag.find(|letter| {
                    match (quote, letter) {
                        (None, '"' | '\'') => quote = Some(letter),
                        _ => drop(quote.take_if(|quote| *quote == letter)),
                    }
                    quote.is_none() && letter == '>'
                });
                let (tag, after) = tag.split_at(end.unwrap_or(tag.len()));
                depth = match () {
                    _ if tag.starts_with('/') => depth.saturating_sub(1),
                    _ => depth + usize::from(!tag.ends_with('/')),
                };
                after
            }
        };
        deepest = deepest.max(depth);
    }
    deepest
}

pub fn read(input: Input) -> Result<Survey, Problem> {
    if depth(input.text) > DEEPEST {
        return Err(input
            .problem(format!("its elements are nested over {DEEPEST} deep"), "export it again"));
    }
    let document = Document::parse(input.text).map_err(|error| {
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        input.problem_at(line, column, format!("not valid XML: {error}"), "export it again")
    })?;
    let root = document.root_element();
    match root.tag_name().name() {
        "gpx" => gpx(input, root),
        "osm" => osm(input, root),
        other => Err(input.problem(
            format!("this XML is <{other}>, not <gpx> or <osm>"),
            "export the roads as GPX, GeoJSON or OpenStreetMap XML",
        )),
    }
}

fn children<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn text_of(node: Node, child: &str) -> Option<String> {
    let text = children(node, child).next()?.text()?.trim();
    (!text.is_empty()).then(|| text.chars().take(LONGEST_NAME).collect())
}

fn fix(input: Input, node: Node) -> Result<Fix, Problem> {
    let fault =
        |message: &str, help: &str| input.problem(message, help).at(input.text, node.range());
    let degrees = |key: &str| node.attribute(key).and_then(|it| it.trim().parse().ok());
    let height = text_of(node, "ele").map(|it| it.parse()).transpose();
    let height = height
        .map_err(|_| fault("this point's <ele> is not a number", "write metres, as in 102.5"))?;
    let fix = degrees("lat").zip(degrees("lon")).and_then(|(lat, lon)| Fix::new(lat, lon, height));
    fix.ok_or_else(|| {
        fault(
            "this point has no usable `lat` and `lon`",
            "give degrees with a decimal point: `lat` from -90 to 90, and `lon` from -180 to 180",
        )
    })
}

fn gpx(input: Input, root: Node) -> Result<Survey, Problem> {
    let fixes =
        |line, point| children(line, point).map(|it| fix(input, it)).collect::<Result<_, _>>();
    let mut ways = Vec::new();
    for track in children(root, "trk") {
        let name = text_of(track, "name");
        for (index, segment) in children(track, "trkseg").enumerate() {
            let way = Way::trace(name.clone(), fixes(segment, "trkpt")?);
            ways.push(Way { resumes: index > 0, ..way });
        }
    }
    for route in children(root, "rte") {
        ways.push(Way::trace(text_of(route, "name"), fixes(route, "rtept")?));
    }
    let title = children(root, "metadata").chain([root]).find_map(|it| text_of(it, "name"));
    Ok(Survey { title: title.or_else(|| ways.first()?.name.clone()), ways, notes: Vec::new() })
}

fn osm(input: Input, root: Node) -> Result<Survey, Problem> {
    // Editors keep what has been deleted in the file.
    let live = |node: &Node| {
        node.attribute("action") != Some("delete") && node.attribute("visible") != Some("false")
    };
    let nodes: HashMap<_, _> =
        children(root, "node").filter(live).map(|node| (node.attribute("id"), node)).collect();
    let mut survey = Survey::default();
    for way in children(root, "way").filter(live) {
        let tag = |key: &str| {
            let tag = children(way, "tag").find(|tag| tag.attribute("k") == Some(key));
            Some(tag?.attribute("v")?.chars().take(LONGEST_NAME).collect::<String>())
        };
        if tag("highway").is_none() {
            continue;
        }
        // Overpass can give a way's places in the way itself.
        let find = |nd: Node| match nd.has_attribute("lat") {
            true => Some(fix(input, nd)),
            false => nodes.get(&nd.attribute("ref")).map(|node| fix(input, *node)),
        };
        let fixes =
            children(way, "nd").map(|nd| find(nd).transpose()).collect::<Result<Vec<_>, _>>()?;
        if fixes.iter().any(Option::is_none) {
            survey.note_gap();
        }
        let lines =
            fixes.split(Option::is_none).map(|line| line.iter().flatten().copied().collect());
        survey.add_tagged(lines.collect(), tag);
    }
    Ok(survey)
}
