//! A few lines of shell that show a fault without gateproof.

use serde_json::json;

use super::suspects::Suspect;
use crate::case::Case;
use crate::checks::Action;
use crate::checks::laws::converges;
use crate::gate::profile::{Profile, Select};
use crate::tools::sweep::Seed;
use crate::workspace::{RelPath, Root, Stdin, shell_word};

/// A larger config is named, and not written out.
const LARGEST_FILE: usize = 2_000;

/// They are to be run in an empty folder.
pub fn command(suspect: &Suspect) -> Option<String> {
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

    let (launch, is_fix) = match &case.blocks().nth(suspect.broken.block.0)?.action {
        Action::Check(call) => (&call.launch, false),
        Action::Fix(call, _) => (&call.launch, true),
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
    if is_wrapped {
        let (config, args) = in_place_of_the_wrapper(&case, &suspect.planted.seed, &profile.select);
        lines.extend(config);
        words.extend(args);
    }
    let stdin = if let Some(Stdin::File(path)) = &launch.stdin {
        format!(" < {}", shell_word(&path.to_string()))
    } else {
        String::new()
    };
    let run = Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ") + &stdin;
    let show = suspect
        .fixed
        .as_ref()
        .filter(|_| is_fix)
        .map(|_| format!("; cat -- {}", shell_word(&suspect.planted.seed.path.to_string())));
    let times = if suspect.broken.breach.law == converges::SWITCH.key { 2 } else { 1 };
    lines.extend(vec![run + &show.unwrap_or_default(); times]);
    Some(lines.join("\n"))
}

/// A line that writes or describes a config, or else arguments, that switch the seed's rule on.
fn in_place_of_the_wrapper(
    case: &Case,
    seed: &Seed,
    select: &Select,
) -> (Option<String>, Vec<String>) {
    let (rules, ruleset) = (&case.selection.rules, &case.suite.ruleset);
    let written = seed.native.as_ref().map(|test| test.written["options"].clone());
    let options = written.unwrap_or_else(|| case.selection.options.clone());
    if let Some(args) = select
        .args(rules)
        .filter(|_| ruleset.is_none() && options.is_null() && seed.native.is_none())
    {
        return (None, args);
    }
    let choice = json!({"ruleset": ruleset.as_ref().map(|path| path.to_string_lossy()), "rules": rules, "options": options});
    let has_config = |profile: &Profile| {
        case.setup
            .fixture
            .files()
            .chain(case.setup.files.keys().map(|place| &place.path))
            .any(|path| profile.is_config(path.as_path()))
    };
    let line = match select
        .standalone
        .as_ref()
        .filter(|_| !case.suite.profile.as_ref().is_some_and(has_config))
    {
        Some((path, text)) => write(path, &text.replace("$choice", &choice.to_string())),
        None => format!("# with a config for {choice}"),
    };
    (Some(line), Vec::new())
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
