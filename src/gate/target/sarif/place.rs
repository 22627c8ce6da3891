//! Completes a physical location: the whole URI (3.4), and the lines and columns (3.30).

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::at;
use crate::base::yaml::decode_lossy;

/// Bases can name one another in a circle.
const MOST_BASES: usize = 32;

/// Gives the bytes of the file at a URI, if the project has it.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub struct Places<'a> {
    run: &'a Value,
    read: ReadFile<'a>,
    texts: HashMap<String, Option<Text>>,
}

impl<'a> Places<'a> {
    pub fn new(run: &'a Value, read: ReadFile<'a>) -> Self {
        Self { run, read, texts: HashMap::new() }
    }

    pub fn complete(&mut self, location: &mut Map<String, Value>) {
        let uri = location.get("artifactLocation").and_then(|artifact| self.uri(artifact));
        if let Some((uri, artifact)) = uri.as_deref().zip(location.get_mut("artifactLocation")) {
            artifact["uri"] = uri.into();
        }
        let Some(region) = location.get_mut("region").filter(|region| region.is_object()) else {
            return;
        };
        let (read, is_utf16) = (self.read, self.run["columnKind"] == "utf16CodeUnits");
        let text = uri.and_then(|uri| {
            let load = |uri: &String| read(uri).map(|bytes| Text::new(&bytes, is_utf16));
            self.texts.entry(uri).or_insert_with_key(load).as_ref()
        });
        if let Some(text) = text {
            text.complete(region);
        } else if let Some(snippet) = region["snippet"]["text"].as_str() {
            // Where the file can be read it is the better witness, as tools put whole lines here.
            region["quote"] = snippet.into();
        }
    }

    fn uri(&self, written: &Value) -> Option<String> {
        let listed =
            at(&self.run["artifacts"], &written["index"]).map(|artifact| &artifact["location"]);
        let mut location =
            [Some(written), listed].into_iter().flatten().find(|one| one["uri"].is_string())?;
        let mut uri = location["uri"].as_str()?.to_owned();
        for _ in 0..MOST_BASES {
            let is_absolute = uri.starts_with(['/', '<'])
                || uri.split('/').next().is_some_and(|first| first.ends_with(':'));
            let Some(name) = location["uriBaseId"].as_str().filter(|_| !is_absolute) else { break };
            // A base that the log leaves open is the project, where the tool ran.
            location = &self.run["originalUriBaseIds"][name];
            if let Some(base) = location["uri"].as_str().filter(|base| !base.is_empty()) {
                uri = format!("{}/{uri}", base.strip_suffix('/').unwrap_or(base));
            }
        }
        Some(uri)
    }
}

/// Where a character starts: in the file's bytes, and in the units that the run's columns count.
#[derive(Clone, Copy)]
struct Offset {
    bytes: u64,
    units: u64,
}

struct Text {
    /// One for each character, and one for the end.
    offsets: Vec<Offset>,
    /// For each line, the units before it, and its own without the line break.
    lines: Vec<(u64, u64)>,
}

impl Text {
    fn new(bytes: &[u8], is_utf16: bool) -> Self {
        let width = |c: char| if is_utf16 { c.len_utf16() as u64 } else { 1 };
        let text = decode_lossy(bytes);
        // A byte order mark counts as bytes, and is no character.
        let mut next = Offset { bytes: bytes.len().saturating_sub(text.len()) as u64, units: 0 };
        let (mut offsets, mut lines) = (Vec::new(), Vec::new());
        for line in text.split_inclusive('\n') {
            lines.push((next.units, line.trim_end_matches(['\r', '\n']).chars().map(width).sum()));
            for c in line.chars() {
                offsets.push(next);
                next = Offset {
                    bytes: next.bytes + c.len_utf8() as u64,
                    units: next.units + width(c),
                };
            }
        }
        offsets.push(next);
        Self { offsets, lines }
    }

    fn complete(&self, region: &mut Value) {
        let range = match region["startLine"].as_u64() {
            Some(line) => self.by_lines(line, region),
            None => self.by_offsets(region),
        };
        let keys = ["startLine", "startColumn", "endLine", "endColumn"];
        for (key, number) in keys.into_iter().zip(range.into_iter().flatten()) {
            region[key] = json!(number);
        }
    }

    /// A region runs from the start of its first line to the end of its last, unless it says more.
    fn by_lines(&self, line: u64, region: &Value) -> Option<[u64; 4]> {
        let end_line = region["endLine"].as_u64().unwrap_or(line);
        let line_end =
            || Some(self.lines.get(usize::try_from(end_line.checked_sub(1)?).ok()?)?.1 + 1);
        let end_column = region["endColumn"].as_u64().or_else(line_end)?;
        Some([line, region["startColumn"].as_u64().unwrap_or(1), end_line, end_column])
    }

    fn by_offsets(&self, region: &Value) -> Option<[u64; 4]> {
        let extent = |offset: &str, length: &str| {
            let start = region[offset].as_u64()?;
            Some([start, start.saturating_add(region[length].as_u64().unwrap_or(0))])
        };
        let units_at = |byte| {
            Some(self.offsets.get(self.offsets.partition_point(|one| one.bytes < byte))?.units)
        };
        let [start, end] = extent("charOffset", "charLength").or_else(|| {
            let [start, end] = extent("byteOffset", "byteLength")?;
            Some([units_at(start)?, units_at(end)?])
        })?;
        let place = |units: u64| {
            let line = self.lines.partition_point(|(before, _)| *before <= units);
            Some((line as u64, (units - self.lines.get(line.checked_sub(1)?)?.0).saturating_add(1)))
        };
        let ((line, column), (end_line, end_column)) = place(start).zip(place(end))?;
        Some([line, column, end_line, end_column])
    }
}
