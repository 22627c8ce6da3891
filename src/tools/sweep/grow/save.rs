//! Keeps the faults of growing as rows of one table, each with an xfail.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, Diagnostics, Source, tidy};
use crate::base::yaml::{self, Draft, flow_scalar};
use crate::case::Suite;
use crate::case::spec::CASE_FILE;
use crate::checks::laws::keeps_code;
use crate::engine::{Engine, Reruns};
use crate::tools::sweep::Fault;
use crate::tools::sweep::save::{KNOWN_FILE, folder_name, tag_of, with_xfails};
use crate::tools::sweep::seed::Seed;
use crate::tools::sweep::summary::Sample;
use crate::workspace::RelPath;
use crate::workspace::write_atomically;

const TABLE: &str = "grown";

/// Adds the faults that are not known yet to the table below `into`. Returns how many, and why some are only comments.
pub fn save(
    engine: &Engine,
    faults: &mut [Fault],
    (into, suite): (&Path, &Arc<Suite>),
    heading: &str,
) -> Result<(usize, Vec<Diagnostic>), Diagnostic> {
    let (folder, file) = (into.join(TABLE), into.join(TABLE).join(CASE_FILE));
    let mut text = if file.exists() {
        yaml::read_source(&file)?.text().trim_end().to_owned() + "\n"
    } else {
        format!("{heading}rows:\n")
    };
    let mut new = Vec::from_iter(faults.iter_mut().filter(|fault| fault.saved.is_none()));
    let rows = engine.each(&Vec::from_iter(new.iter().map(|fault| &**fault)), |fault| {
        row(engine, fault, suite)
    })?;
    let (mut names, mut remarks, mut notes) = (Vec::new(), Vec::new(), String::new());
    for (fault, row) in new.iter_mut().zip(rows) {
        let name = folder_name(fault);
        match row {
            Some(row) => {
                let lines = Draft::map([(&name, row)]).to_yaml();
                text.extend(lines.split_inclusive('\n').map(|line| format!("  {line}")));
                fault.saved = Some(format!("{}/{name}", tidy(&folder).display()));
                names.push(name);
            }
            None => {
                notes += &format!("{} {name} {}\n", tag_of(fault), flow_scalar(&fault.shrunk));
                fault.saved = Some(tidy(&into.join(KNOWN_FILE)).display().to_string());
                remarks.push(Diagnostic::new(format!("the `{}` fault on {} does not show in a written row, so it is only listed in {KNOWN_FILE}", fault.law, fault.from)));
            }
        }
    }
    let written = yaml::parse(&Source::new(&file, text.as_str()), &mut Diagnostics::default());
    if !names
        .iter()
        .all(|name| written.as_ref().and_then(|root| root.get("rows")?.get(name)).is_some())
    {
        return Err(Diagnostic::cannot(
            "add rows to",
            &file,
            "it does not end with its `rows`, indented by two spaces",
        )
        .help("save to another folder"));
    }
    let write = |file: &Path, text: &str| {
        let written = file
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| write_atomically(file, text.as_bytes()));
        written.map_err(|error| Diagnostic::cannot("save", file, error))
    };
    if !names.is_empty() {
        write(&file, &text)?;
    }
    if !notes.is_empty() {
        let file = into.join(KNOWN_FILE);
        let earlier =
            if file.exists() { yaml::read_source(&file)?.text().to_owned() } else { String::new() };
        write(&file, &(earlier + &notes))?;
    }
    Ok((names.len(), remarks))
}

/// `None` unless it is green in `suite`.
fn row(engine: &Engine, fault: &Fault, suite: &Arc<Suite>) -> Option<Draft> {
    let Sample::Variant { seed, breach } = &fault.sample else { return None };
    let seed = as_written(seed, fault)?;
    let mut blocks = seed.blocks.clone();
    if breach.law == keeps_code::KEY {
        seed.add_keeps_code(&mut blocks, None);
    }
    let entry = |blocks: &[_]| seed.entry(suite, &fault.shrunk, blocks.to_vec());
    let compile = |blocks: &[_]| entry(blocks).compile().ok();
    let blocks = with_xfails(engine, blocks, breach, [&compile, &compile]).ok()??;
    if engine.run(&entry(&blocks), Reruns::default()).status().is_red() {
        return None;
    }
    let how = fault
        .grown
        .as_ref()
        .map(|grown| format!("Grown from {} by the edit {}.", fault.from, grown.edit));
    let mut keys = vec![
        ("description".to_owned(), Draft::text(how?)),
        ("tags".to_owned(), Draft::words([tag_of(fault)])),
    ];
    keys.extend(seed.keys.iter().cloned());
    keys.extend(
        [("path", Draft::text(&seed.path)), ("source", Draft::text(&fault.shrunk))]
            .map(|(key, value)| (key.to_owned(), value)),
    );
    keys.extend(blocks.into_iter().map(|(surface, own)| (surface.to_string(), Draft::map(own))));
    Some(Draft::Map(keys))
}

/// The seed with its other files under `project`, and with keys in place of its native test.
fn as_written(seed: &Seed, fault: &Fault) -> Option<Seed> {
    let mut seed = seed.clone();
    let fixture = std::mem::take(&mut seed.fixture);
    let others = fixture.files().filter(|path| **path != seed.path);
    let text_of = |path| {
        Some((
            RelPath::to_string(path),
            Draft::Passage(String::from_utf8(fixture.read(path).ok()?).ok()?),
        ))
    };
    let mut project = others.map(text_of).collect::<Option<Vec<_>>>()?;
    if let Some(test) = seed.native.take() {
        let written = Value::to_string(&test.written);
        let written = yaml::parse(&Source::new("", written), &mut Diagnostics::default())?;
        seed.keys.extend(
            written
                .entries()
                .unwrap_or_default()
                .iter()
                .map(|(key, value)| (key.value.clone(), Draft::of(value))),
        );
        seed.keys.extend(
            fault
                .rules
                .first()
                .or(test.rules.first())
                .map(|rule| ("rule".to_owned(), Draft::text(rule))),
        );
    }
    if let Some((_, Draft::Map(own))) = seed.keys.extract_if(.., |(key, _)| key == "project").next()
    {
        project.extend(own);
    }
    seed.keys.extend((!project.is_empty()).then(|| ("project".to_owned(), Draft::Map(project))));
    Some(seed)
}
