//! A Bash command as Claude Code takes it apart for a permission rule.

use crate::base::shell;
use crate::base::shell::{Command, Role, Script, ShellError, Variable, Word};

/// Programs that only run another, and are looked through.
const WRAPPERS: [&str; 10] =
    ["exec", "timeout", "time", "nice", "nohup", "stdbuf", "env", "sudo", "xargs", "command"];

#[derive(Debug, PartialEq)]
pub enum Parts {
    /// Claude Code gives up on the command, and runs every Bash rule's handler.
    Opaque,
    Simple {
        /// Each from its program on.
        commands: Vec<String>,
        /// Some of their words are known only once the command runs.
        is_uncertain: bool,
    },
}

/// An error means that how Claude Code reads the command is not known.
pub fn parts(text: &str) -> Result<Parts, ShellError> {
    let lacks = |quote: char| shell::read(&format!("{text}{quote}")).is_ok();
    let script = match shell::read(text) {
        Err(ShellError::Syntax) if lacks('"') => return Ok(Parts::Opaque),
        Err(ShellError::Syntax) if lacks('\'') => {
            return Ok(Parts::Simple {
                commands: vec![text.trim().to_owned()],
                is_uncertain: false,
            });
        }
        other => other?,
    };
    let is_unknown = |word: &Word| {
        word.variables.iter().any(|variable| !is_known(variable, word, &script))
            || (word.is_computed && word.role != Role::Assignment && !is_quoted_document(word))
    };
    let is_uncertain = script.commands.iter().flat_map(|command| &command.words).any(is_unknown);
    // Unknown words are let pass only as the plain arguments of a lone command.
    let is_plain = |(index, word): (usize, &Word)| {
        let is_bare =
            |one: &Variable| !one.is_quoted && word.text.len() <= "$".len() + one.name.len().max(1);
        word.role == Role::Argument
            && (!is_unknown(word) || (index > 0 && word.variables.iter().all(is_bare)))
    };
    let is_lone = !script.is_compound
        && script.commands.iter().all(|command| command.words.iter().enumerate().all(is_plain));
    if !script.constructs.is_empty() || (is_uncertain && !is_lone) {
        return Ok(Parts::Opaque);
    }
    let as_typed = (script.commands.len() == 1).then(|| text.trim().to_owned());
    let is_redirected =
        |command: &Command| command.words.iter().any(|word| word.role == Role::Redirection);
    let as_typed = as_typed.filter(|_| !script.commands.iter().any(is_redirected));

    let commands = script.commands.iter().flat_map(spellings).chain(as_typed);
    let mut commands = Vec::from_iter(commands.filter(|command| !command.is_empty()));
    commands.dedup();
    Ok(Parts::Simple { commands, is_uncertain })
}

/// The commands that stand in `text`, whatever else it may run. A program also goes by its bare name.
pub fn plain_commands(text: &str) -> Vec<String> {
    let commands = shell::commands(text).unwrap_or_default();
    let bare = |command: &String| {
        let program = command.split(' ').next()?;
        Some(command[program.rfind('/')? + 1..].to_owned())
    };
    commands
        .iter()
        .flat_map(spellings)
        .flat_map(|command| [bare(&command), Some(command)])
        .flatten()
        .collect()
}

fn spellings(command: &Command) -> [String; 2] {
    [without_preamble(command), Vec::from_iter(command.arguments()).join(" ")]
}

/// As in `"$(cat <<'END' ...)"`, the way in which agents write a commit's message.
fn is_quoted_document(word: &Word) -> bool {
    word.text.starts_with("$(cat <<'")
}

fn is_known(variable: &Variable, within: &Word, script: &Script) -> bool {
    let is_amid_text = variable.is_quoted && within.text.len() > "$".len() + variable.name.len();
    let sets_it = |word: &Word| {
        word.text.split_once('=').is_some_and(|(name, _)| name == variable.name)
            && (!word.is_computed || is_amid_text)
    };
    let settings = script.commands.iter().flat_map(|command| {
        let exports = command.arguments().next() == Some("export");
        command.words.iter().filter(move |word| exports || word.role == Role::Assignment)
    });
    variable.name == "HOME" || settings.into_iter().any(sets_it)
}

/// The command from its program on, without assignments and wrappers.
fn without_preamble(command: &Command) -> String {
    let is_setting = |word: &str| {
        word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=')
    };
    let (mut is_wrapped, mut is_value) = (false, false);
    let words = command.arguments().skip_while(|word| {
        is_wrapped |= WRAPPERS.contains(word);
        let follows_flag = std::mem::replace(&mut is_value, matches!(*word, "-s" | "--signal"));
        WRAPPERS.contains(word) || (is_wrapped && (follows_flag || is_setting(word)))
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_operators_outside_quotes() {
        let certain = |commands: &[&str]| {
            let commands = commands.iter().map(|&text| text.to_owned()).collect();
            Ok(Parts::Simple { commands, is_uncertain: false })
        };
        assert_eq!(
            parts("A=1 make all 2>&1 | nice -n 5 tee 'a; b' && (cd x; ls)"),
            certain(&["make all", "tee a; b", "nice -n 5 tee a; b", "cd x", "ls"])
        );
        assert_eq!(
            parts("echo \"at $(date) `id`\""),
            certain(&["date", "id", "echo at $(date) `id`"])
        );
    }
}
