//! Finds the text in Markdown, HTML and JSON. Ranges are of the raw file, so a fix keeps the rest.

use std::collections::HashMap;
use std::ops::Range;

use regex::Regex;

use crate::Result;

/// A stretch of text that a reader sees.
pub struct Passage {
    /// The id of the paragraph, element or value that it is in.
    pub block: String,
    pub range: Range<usize>,
    pub is_code: bool,
}

pub fn passages(path: &str, text: &str) -> Result<Vec<Passage>> {
    match path.rsplit('.').next() {
        Some("md") => markdown(text),
        Some("html") => html(text),
        Some("json") => json(text),
        _ => Err(format!("{path} is not Markdown, HTML or JSON").into()),
    }
}

/// Numbers the blocks that have the same name: `p`, `p#2`, `p#3`.
#[derive(Default)]
struct Ids(HashMap<String, usize>);

impl Ids {
    fn next(&mut self, name: String) -> String {
        let seen = self.0.entry(name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
        if *seen == 1 { name } else { format!("{name}#{seen}") }
    }
}

fn markdown(text: &str) -> Result<Vec<Passage>> {
    let block = Regex::new(
        r"(?mR)^(?:```(?s:.*?)^```|(?<heading>#+ .*)|(?<paragraph>.*\S.*(?:\r?\n[^#`\s].*|\r?\n`[^`].*)*))",
    )?;
    let not_prose = Regex::new(r"(?<code>`[^`]+`)|\]\([^)]*\)|https?://\S+")?;
    let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let (mut passages, mut ids, mut section) = (Vec::new(), Ids::default(), String::new());
    for found in block.captures_iter(&text[start..]) {
        let (kind, content) = match (found.name("heading"), found.name("paragraph")) {
            (Some(heading), _) => {
                let words: Vec<_> = heading
                    .as_str()
                    .split(|c: char| !c.is_alphanumeric())
                    .filter(|word| !word.is_empty())
                    .collect();
                section = words.join("-").to_lowercase() + "/";
                ("h", heading)
            }
            (_, Some(paragraph)) => ("p", paragraph),
            _ => continue,
        };
        let (id, offset) = (ids.next(format!("{section}{kind}")), start + content.start());
        let mut push = |range: Range<usize>, is_code| {
            passages.push(Passage {
                block: id.clone(),
                range: offset + range.start..offset + range.end,
                is_code,
            })
        };
        let mut from = 0;
        for gap in not_prose.captures_iter(content.as_str()) {
            push(from..gap.get_match().start(), false);
            gap.name("code").inspect(|code| push(code.range(), true));
            from = gap.get_match().end();
        }
        push(from..content.len(), false);
    }
    Ok(passages)
}

fn html(text: &str) -> Result<Vec<Passage>> {
    const BLOCKS: [&str; 8] = ["p", "li", "td", "title", "h1", "h2", "h3", "button"];
    let token = Regex::new(
        r"(?s)<!--.*?-->|<script.*?</script>|<style.*?</style>|<(?<close>/?)(?<tag>\w*)[^>]*>|&#?\w+;|(?<text>[^<&]+)",
    )?;
    let (mut passages, mut ids, mut block, mut is_code) = (Vec::new(), Ids::default(), None, false);
    for found in token.captures_iter(text) {
        match (found.name("tag").map(|tag| tag.as_str()), found.name("text").zip(block.clone())) {
            (Some("code"), _) => is_code = found["close"].is_empty(),
            (Some(tag), _) if BLOCKS.contains(&tag) => {
                block = found["close"].is_empty().then(|| ids.next(tag.to_owned()))
            }
            (_, Some((text, block))) => {
                passages.push(Passage { block, range: text.range(), is_code })
            }
            _ => {}
        }
    }
    Ok(passages)
}

fn json(text: &str) -> Result<Vec<Passage>> {
    serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}'))?;
    let token = Regex::new(r#""(?<string>(?:[^"\\]|\\.)*)"(?<colon>\s*:)?|[{}]"#)?;
    let unescaped = Regex::new(r"\\u....|\\.|(?<text>[^\\]+)")?;
    let (mut passages, mut keys) = (Vec::new(), Vec::new());
    for found in token.captures_iter(text) {
        match (found.name("string"), found.name("colon")) {
            (Some(key), Some(_)) => {
                keys.last_mut().into_iter().for_each(|last| *last = key.as_str())
            }
            (Some(value), None) => passages.extend(
                unescaped.captures_iter(value.as_str()).filter_map(|part| part.name("text")).map(
                    |part| Passage {
                        block: keys.join("."),
                        range: value.start() + part.start()..value.start() + part.end(),
                        is_code: false,
                    },
                ),
            ),
            _ if &found[0] == "{" => keys.push(""),
            _ => drop(keys.pop()),
        }
    }
    Ok(passages)
}
