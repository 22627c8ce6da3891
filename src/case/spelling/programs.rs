//! What is known of some programs' options. The data is in `programs.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// By a program's name, or by that and its subcommand.
pub static PROGRAMS: LazyLock<BTreeMap<String, Program>> =
    LazyLock::new(|| serde_json::from_str(include_str!("programs.json")).expect("a test reads it"));

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Program {
    /// Where Linux and macOS both have it.
    pub folder: Option<String>,
    /// Options that change nothing, and that go before a subcommand.
    pub folder_option: Option<String>,
    pub config_option: Option<String>,
    /// Whether it reads standard input as it would its one file.
    pub reads_stdin: bool,
    /// Each flag's names, then `VALUE` if it takes one. They may stand anywhere among the operands.
    pub flags: Vec<String>,
}

/// One flag of a command.
pub struct Flag<'a> {
    pub written: String,
    pub short: Option<&'a str>,
    pub long: Option<&'a str>,
    /// Another letter for the same flag.
    pub other: Option<&'a str>,
    pub takes_value: bool,
}

impl Program {
    /// The flags that `word` holds, if each of them is known.
    pub fn flags_in(&self, word: &str) -> Option<Vec<Flag<'_>>> {
        let names = match word.strip_prefix('-')? {
            "" => return None,
            long if long.starts_with('-') => vec![word.to_owned()],
            letters => letters.chars().map(|letter| format!("-{letter}")).collect(),
        };
        let flag = |written: String| {
            let entry =
                self.flags.iter().find(|entry| entry.split(' ').any(|name| name == written))?;
            let named = |is_long| {
                entry
                    .split(' ')
                    .find(|name| name.starts_with('-') && name.starts_with("--") == is_long)
            };
            let is_other = |other: &&String| {
                *other != entry && named(true).is_some_and(|long| other.ends_with(long))
            };
            let other = self.flags.iter().find(is_other).and_then(|other| other.split(' ').next());
            Some(Flag {
                other,
                written,
                short: named(false),
                long: named(true),
                takes_value: entry.ends_with("VALUE"),
            })
        };
        let flags: Vec<_> = names.into_iter().map(flag).collect::<Option<_>>()?;
        // In `-ma`, the `a` is the value.
        flags.iter().rev().skip(1).all(|flag| !flag.takes_value).then_some(flags)
    }
}
