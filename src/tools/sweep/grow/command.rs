//! A few lines of shell that show a fault without gateproof.

use super::suspects::Suspect;
use crate::checks::Action;
use crate::tools::sweep::shrink::Rules;
use crate::workspace::{RelPath, Root, Stdin, shell_word};

/// A larger config is named, and not written out.
const LARGEST_FILE: usize = 2_000;

/// They are to be run in an empty folder.
pub fn command(suspect: &Suspect, rules: &Rules) -> Option<String> {
    let case = suspect.planted.case_for(&suspect.text);
    let (selection, profile) = (&case.selection, case.suite.profile.as_ref()?);
    let is_wrapped = !selection.wrapper.is_empty();
    let written = case
        .setup
        .files
        .keys()
        .filter(|place| place.root == Root::Project)
        .map(|place| &place.path);
    let files = case
        .setup
        .fixture
        .files()
        .chain(written)
        .filter(|path| !is_wrapped || selection.file.as_ref() != Some(path));
    let mut lines = Vec::from_iter(files.map(|path| {
        let text = case.setup.bytes_of(path).and_then(|bytes| String::from_utf8(bytes).ok());
        let is_shown =
            |text: &String| text.len() <= LARGEST_FILE || *path == suspect.planted.seed.path;
        text.filter(is_shown).map_or_else(
            || format!("# copy {} from the seed's case", shell_word(&path.to_string())),
            |text| write(path, &text),
        )
    }));

    let launch = match &case.blocks().nth(suspect.broken.block.0)?.action {
        Action::Check(call) => &call.launch,
        Action::Fix(call, _) => &call.launch,
        _ => return None,
    };
    let mut words = Vec::from_iter(
        [launch.program.to_string_lossy().into_owned()]
            .into_iter()
            .chain(launch.args.clone())
            .skip(selection.wrapper.len()),
    );
    if profile.bin.as_ref().is_some_and(|bin| bin.to_string_lossy() == words[0])
        && profile.bin.as_ref()?.ends_with(&profile.name)
    {
        words[0].clone_from(&profile.name);
    }
    let has_own_settings = case.suite.ruleset.is_some()
        || suspect.planted.seed.native.is_some()
        || suspect.planted.seed.keys.iter().any(|(key, _)| key == "options");
    match profile.select.args(&selection.rules).filter(|_| !has_own_settings) {
        _ if !is_wrapped => {}
        Some(args) => words.extend(args),
        None => lines.push(format!(
            "# with a config that has {} on, as in the seed",
            Vec::from_iter(rules.iter().map(|rule| shell_word(rule))).join(" and ")
        )),
    }
    let stdin = if let Some(Stdin::File(path)) = &launch.stdin {
        format!(" < {}", shell_word(&path.to_string()))
    } else {
        String::new()
    };
    lines.push(Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ") + &stdin);
    Some(lines.join("\n"))
}

/// On one line, and with nothing in it that a terminal would hide.
fn write(path: &RelPath, text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\\\".to_owned(),
        '%' => "%%".to_owned(),
        '\n' => "\\n".to_owned(),
        c if c.is_control() || c == '\u{feff}' => {
            c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
        }
        c => c.to_string(),
    };
    let folder = path.split().0;
    let mkdir = if folder.is_root() {
        String::new()
    } else {
        format!("mkdir -p {} && ", shell_word(&format!("./{folder}")))
    };
    format!(
        "{mkdir}printf -- {} > {}",
        shell_word(&text.chars().map(escape).collect::<String>()),
        shell_word(&path.to_string())
    )
}
