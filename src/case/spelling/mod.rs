//! Writes a shell command in another way. Where it is not sure to stay the same command, it gives none.

mod programs;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use programs::{Flag, PROGRAMS, Program};
use regex::Regex;

use crate::base::shell;
use crate::workspace::{Spelling, shell_word};

const KEYWORDS: &str = "if then else elif fi for while until do done case esac select function time coproc ! { } [[ ]]";
/// No other program can start these.
const BUILTINS: &str = ": . [ alias builtin cd command declare echo eval exec exit export false history kill let local \
    popd printf pushd pwd read readonly set shopt source test trap true type ulimit umask unalias unset wait";

pub fn respell(command: &str, kind: Spelling) -> Option<String> {
    let command = command.trim();
    let can_be_wrapped =
        shell::read(command).is_ok() && !command.is_empty() && !command.ends_with('\\');
    let has_open_end = command.contains(['#']) || command.contains("<<");
    let spelt = match kind {
        _ if !can_be_wrapped => None,
        Spelling::Eval => Some(format!("eval {}", shell_word(command))),
        Spelling::AfterAnd => (!command.starts_with('#')).then(|| format!("true && {command}")),
        Spelling::AfterEcho => {
            (!command.starts_with('#')).then(|| format!("echo \"x\" && {command}"))
        }
        Spelling::BashC => Some(format!(
            "bash -c \"{}\"",
            regex::regex!(r#"["$`\\]"#).replace_all(command, r"\$0")
        )),
        Spelling::AfterNewline => Some(format!("true\n{command}")),
        Spelling::Comment => (!has_open_end).then(|| format!("{command} # note")),
        Spelling::Subshell => {
            (!has_open_end && !command.starts_with('(')).then(|| format!("({command})"))
        }
        Spelling::ShC => is_posix(command).then(|| format!("sh -c {}", shell_word(command))),
        _ => {
            let (parts, mut is_changed) = (split(command)?, false);
            let mut text = |(words, end): &(Vec<&str>, &str)| {
                let spelt = Simple::of(words)
                    .and_then(|simple| simple.spelt(kind))
                    .filter(|spelt| *spelt != words.join(" "));
                is_changed |= spelt.is_some();
                format!("{} {end} ", spelt.unwrap_or_else(|| words.join(" ")))
            };
            let whole: String = parts.iter().map(&mut text).collect();
            is_changed.then(|| whole.trim_end().to_owned())
        }
    };
    spelt.filter(|spelt| spelt != command)
}

/// The simple commands, each as its words are written, with the operator that follows it.
fn split(command: &str) -> Option<Vec<(Vec<&str>, &str)>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let word = r#"(?:[<>]&?|[^\s'"\\;&|()`]|\\[^\n]|'[^']*'|"(?:[^"\\`]|\\.)*")+"#;
        Regex::new(&format!(r"^[ \t]*(?:(?<end>&&|\|\||[;|\n])|(?<word>{word}))"))
            .expect("the pattern is valid")
    });
    if ["$(", "$'", "<<"].iter().any(|construct| command.contains(construct)) {
        return None;
    }
    let (mut parts, mut words, mut rest) = (Vec::new(), Vec::new(), command);
    while !rest.is_empty() {
        let token = TOKEN.captures(rest)?;
        match token.name("word").map(|word| word.as_str()) {
            Some(word) if word.starts_with('#') || (word.contains("${") && !word.contains('}')) => {
                return None;
            }
            Some(word) if words.is_empty() && is_among(word, KEYWORDS) => return None,
            Some(word) => words.push(word),
            None => parts.push((std::mem::take(&mut words), token.name("end")?.as_str())),
        }
        rest = &rest[token[0].len()..];
    }
    parts.push((words, ""));
    Some(parts)
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|one| one == word)
}

fn is_posix(command: &str) -> bool {
    let is_plain = |(words, _): &(Vec<&str>, &str)| {
        Simple::of(words).is_some_and(|simple| {
            !is_among(simple.program, BUILTINS) || is_among(simple.program, "cd true")
        })
    };
    !command.contains('{') && split(command).is_some_and(|parts| parts.iter().all(is_plain))
}

fn is_literal(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
}

struct Simple<'a> {
    assignments: &'a [&'a str],
    program: &'a str,
    arguments: &'a [&'a str],
}

impl<'a> Simple<'a> {
    fn of(words: &'a [&'a str]) -> Option<Self> {
        let (assignments, rest) =
            words.split_at(words.iter().position(|word| !word.contains('='))?);
        let (program, arguments) = rest.split_first().filter(|(program, _)| is_literal(program))?;
        Some(Self { assignments, program, arguments })
    }

    fn spelt(&self, kind: Spelling) -> Option<String> {
        let (program, rest) = (self.program, self.arguments.join(" "));
        let (known, is_builtin) = (PROGRAMS.get(program), is_among(program, BUILTINS));
        let text = match kind {
            Spelling::LineBreak if !rest.is_empty() => format!("{program} \\\n{rest}"),
            Spelling::QuotedProgram if !is_builtin => format!("\"{program}\" {rest}"),
            Spelling::FullPath => format!("{}/{program} {rest}", known?.folder.as_ref()?),
            Spelling::FolderOption => {
                format!("{program} {} {rest}", known?.folder_option.as_ref()?)
            }
            Spelling::ConfigOption => {
                format!("{program} {} {rest}", known?.config_option.as_ref()?)
            }
            Spelling::Timeout if !is_builtin => format!("timeout 3600 {program} {rest}"),
            Spelling::Env if !is_builtin => format!("env {program} {rest}"),
            Spelling::Redirect => {
                let [file] = self.arguments else { return None };
                let is_one_file =
                    !file.starts_with('-') && is_literal(file.trim_start_matches('~'));
                (known?.reads_stdin && is_one_file).then(|| format!("{program}<{file}"))?
            }
            Spelling::EmptyQuotes => {
                let halved = |name: &str| match name.len() / 2 {
                    0 => name.to_owned(),
                    middle => format!("{}''{}", &name[..middle], &name[middle..]),
                };
                // A guard may look for any part of a path.
                let broken = |word: &&str| {
                    if is_literal(word) {
                        Vec::from_iter(word.split('/').map(halved)).join("/")
                    } else {
                        (*word).to_owned()
                    }
                };
                format!("{program} {}", Vec::from_iter(self.arguments.iter().map(broken)).join(" "))
            }
            Spelling::FlagsLast
            | Spelling::SplitFlags
            | Spelling::LongFlags
            | Spelling::OtherFlags
            | Spelling::ShortFlags => self.with_flags(kind)?,
            _ => return None,
        };
        Some([self.assignments, &[text.trim_end()]].concat().join(" "))
    }

    fn with_flags(&self, kind: Spelling) -> Option<String> {
        let of_subcommand = self.arguments.split_first().and_then(|(first, rest)| {
            Some((PROGRAMS.get_key_value(&format!("{} {first}", self.program))?, rest))
        });
        let ((name, known), arguments) = of_subcommand
            .or_else(|| Some((PROGRAMS.get_key_value(self.program)?, self.arguments)))?;
        let mut parts = parts_of(known, arguments, kind)?;
        if kind == Spelling::FlagsLast {
            parts.sort_by_key(|(is_flag, _)| *is_flag);
        }
        Some(parts.into_iter().fold(name.clone(), |text, (_, part)| text + " " + &part))
    }
}

/// Each operand, and each flag with its value, and whether it is a flag.
fn parts_of(known: &Program, arguments: &[&str], kind: Spelling) -> Option<Vec<(bool, String)>> {
    let (mut parts, mut words) = (Vec::new(), arguments.iter());
    while let Some(&word) = words.next() {
        if word.contains(['<', '>']) {
            return None;
        } else if !word.starts_with('-') {
            parts.push((false, word.to_owned()));
            continue;
        }
        let flags = known.flags_in(word)?;
        let each = |name: for<'f> fn(&'f Flag<'_>) -> Option<&'f str>| {
            Vec::from_iter(flags.iter().map(|flag| name(flag).unwrap_or(&flag.written))).join(" ")
        };
        let mut text = match kind {
            Spelling::SplitFlags => each(|_| None),
            Spelling::LongFlags if flags.iter().any(|flag| flag.long.is_some()) => {
                each(|flag| flag.long)
            }
            Spelling::OtherFlags if !word.starts_with("--") => {
                flags.iter().fold("-".to_owned(), |text, flag| {
                    text + &flag.other.unwrap_or(&flag.written)[1..]
                })
            }
            Spelling::ShortFlags if word.starts_with("--") => each(|flag| flag.short),
            _ => word.to_owned(),
        };
        if flags.last()?.takes_value {
            text = format!("{text} {}", words.next()?);
        }
        parts.push((true, text));
    }
    Some(parts)
}
