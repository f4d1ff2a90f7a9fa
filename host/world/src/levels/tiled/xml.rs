//! Turns Tiled's XML into what its JSON has, so that there is one reader for both.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};

use crate::Problem;

const MAX_DEPTH: usize = 64;
const FLAGS: &str = "infinite repeatx repeaty visible";
const NUMBERS: &str = "columns duration firstgid gid height id margin offsetx offsety opacity \
                       parallaxoriginx parallaxoriginy parallaxx parallaxy rotation spacing \
                       tileheight tileid tilewidth width x y";

/// Those of a JSON object.
pub type Fields = serde_json::Map<String, Value>;

/// Where something is wrong, and what.
type Mistake<'a> = (Node<'a, 'a>, String);

pub fn to_json(file: &Path, text: &str, root: &str) -> Result<Value, Problem> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(|error| {
        let problem = Problem::new(file, format!("expected a whole {root} of Tiled's: {error}"));
        // One that is of the whole file is put at its start.
        if error.pos().row > 1 { problem.on_line(error.pos().row as usize) } else { problem }
    })?;
    let node = document.root_element();
    let json = match node.has_tag_name(root) {
        true => element(node).map(Value::Object),
        false => Err((node, format!("expected <{root}>, and not <{}>", node.tag_name().name()))),
    };
    json.map_err(|(node, why)| {
        Problem::new(file, why).on_line(document.text_pos_at(node.range().start).row as usize)
    })
}

fn element<'a>(node: Node<'a, 'a>) -> Result<Fields, Mistake<'a>> {
    if node.ancestors().nth(MAX_DEPTH).is_some() {
        return Err((node, format!("this lies more than {MAX_DEPTH} deep")));
    }
    let (mut fields, parent) = (Fields::new(), node.tag_name().name());
    for (name, text) in node.attributes().map(|it| (it.name(), it.value())) {
        let is_among = |names: &str| names.split(' ').any(|it| it == name);
        let value = match () {
            () if is_among(FLAGS) => Value::Bool(matches!(text, "1" | "true")),
            () if is_among(NUMBERS) => number(node, name, text)?,
            () => text.into(),
        };
        fields.insert(name.to_owned(), value);
    }
    for child in node.children().filter(Node::is_element) {
        let (list, item) = match (parent, child.tag_name().name()) {
            ("map", "tileset") => ("tilesets", element(child)?),
            ("tileset", "tile") => ("tiles", element(child)?),
            ("objectgroup", "object") => ("objects", element(child)?),
            ("map" | "group", kind @ ("layer" | "objectgroup" | "imagelayer" | "group")) => {
                let mut layer = element(child)?;
                layer
                    .insert("type".into(), if kind == "layer" { "tilelayer" } else { kind }.into());
                ("layers", layer)
            }
            _ => {
                fields.extend(part(child)?);
                continue;
            }
        };
        if let Value::Array(items) = fields.entry(list).or_insert(json!([])) {
            items.push(item.into());
        }
    }
    Ok(fields)
}

/// The fields that an element gives its parent.
fn part<'a>(node: Node<'a, 'a>) -> Result<Fields, Mistake<'a>> {
    let (name, children) = (node.tag_name().name(), || node.children().filter(Node::is_element));
    let value = match name {
        "tileset" | "object" | "objectgroup" | "tileoffset" => element(node)?.into(),
        "ellipse" | "capsule" | "point" => true.into(),
        "text" => json!({ "text": node.text() }),
        "animation" => children().map(element).collect::<Result<Value, _>>()?,
        "properties" => children().map(property).collect::<Result<Value, _>>()?,
        "polygon" | "polyline" => {
            let points = node.attribute("points").unwrap_or_default().split_whitespace();
            let points = points.map(|point| {
                let (x, y) = point.split_once(',').unwrap_or((point, ""));
                Ok(json!({ "x": number(node, "points", x)?, "y": number(node, "points", y)? }))
            });
            points.collect::<Result<Value, _>>()?
        }
        "image" if node.attribute("source").is_none() && children().count() > 0 => {
            return Err((
                node,
                "a picture inside the file is not supported; save it as a PNG".into(),
            ));
        }
        "image" => {
            let (mut image, from) = (element(node)?, ["source", "width", "height", "trans"]);
            let to = ["image", "imagewidth", "imageheight", "transparentcolor"];
            let renamed = |(from, to): (&str, &str)| Some((to.to_owned(), image.remove(from)?));
            return Ok(from.into_iter().zip(to).filter_map(renamed).collect());
        }
        "data" => {
            let (mut layer, chunks) =
                (element(node)?, children().filter(|it| it.has_tag_name("chunk")));
            let chunks = chunks.map(|chunk| {
                element(chunk).map(|it| Fields::from_iter(it.into_iter().chain([cells(chunk)])))
            });
            let chunks: Vec<_> = chunks.collect::<Result<_, _>>()?;
            layer.extend([if chunks.is_empty() {
                cells(node)
            } else {
                ("chunks".into(), chunks.into())
            }]);
            return Ok(layer);
        }
        _ => return Ok(Fields::new()),
    };
    Ok(Fields::from_iter([(name.to_owned(), value)]))
}

/// The text of some cells. The oldest encoding has an element for each, which becomes CSV.
fn cells(node: Node) -> (String, Value) {
    let tiles = node.children().filter(|it| it.has_tag_name("tile"));
    let tiles: Vec<_> = tiles.map(|it| it.attribute("gid").unwrap_or("0")).collect();
    let text = node.children().filter(Node::is_text).filter_map(|it| it.text());
    ("data".to_owned(), if tiles.is_empty() { text.collect() } else { tiles.join(",") }.into())
}

fn property<'a>(node: Node<'a, 'a>) -> Result<Value, Mistake<'a>> {
    let members = element(node)?.remove("properties");
    let items = node.children().filter(|it| it.has_tag_name("item"));
    let items: Vec<_> = items.map(property).collect::<Result<_, _>>()?;
    let value = match node.attribute("type") {
        Some("class") => members.unwrap_or_default(),
        Some("list") => items.into(),
        _ => node.attribute("value").or(node.text()).unwrap_or_default().into(),
    };
    Ok(json!({ "name": node.attribute("name"), "value": value }))
}

fn number<'a>(node: Node<'a, 'a>, name: &str, text: &str) -> Result<Value, Mistake<'a>> {
    let whole = text.trim().parse::<i64>().map(Value::from);
    let number = whole.or_else(|_| text.trim().parse::<f64>().map(Value::from));
    let number = number.ok().filter(Value::is_number);
    number.ok_or_else(|| (node, format!("`{name}` is \"{text}\"; expected a number")))
}
