//! A Bash command as Claude Code takes it apart for a permission rule.

use crate::shell::{self, Command, Role, Script, ShellError, Word};

/// Programs that only run another, and are looked through.
const WRAPPERS: [&str; 9] =
    ["timeout", "time", "nice", "nohup", "stdbuf", "env", "sudo", "xargs", "command"];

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

/// `None` if the command is past our parser's limits.
pub fn parts(text: &str) -> Option<Parts> {
    let script = match shell::read(text) {
        Ok(script) => script,
        Err(ShellError::TooDeep) => return None,
        Err(ShellError::Syntax) => {
            let commands = vec![text.trim().to_owned()];
            return Some(Parts::Simple { commands, is_uncertain: true });
        }
    };
    let is_unknown = |word: &Word| {
        word.variables.iter().any(|variable| !is_known(&variable.name, &script))
            || (word.is_computed && word.role != Role::Assignment)
    };
    let mut programs = script
        .commands
        .iter()
        .filter_map(|command| command.words.iter().find(|word| word.role == Role::Argument));
    if !script.constructs.is_empty() || programs.any(is_unknown) {
        return Some(Parts::Opaque);
    }
    let commands = script.commands.iter().map(without_preamble);
    Some(Parts::Simple {
        commands: commands.filter(|command| !command.is_empty()).collect(),
        is_uncertain: script.commands.iter().flat_map(|command| &command.words).any(is_unknown),
    })
}

fn is_known(variable: &str, script: &Script) -> bool {
    let sets_it = |word: &Word| {
        word.role == Role::Assignment
            && !word.is_computed
            && word.text.split_once('=').is_some_and(|(name, _)| name == variable)
    };
    variable == "HOME" || script.commands.iter().flat_map(|command| &command.words).any(sets_it)
}

/// The command from its program on, without assignments and wrappers.
fn without_preamble(command: &Command) -> String {
    let words = command
        .words
        .iter()
        .filter(|word| word.role != Role::Assignment)
        .map(|word| word.text.as_str());
    let is_setting = |word: &str| {
        word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=')
    };
    let mut is_wrapped = false;
    let words = words.skip_while(|word| {
        is_wrapped |= WRAPPERS.contains(word);
        WRAPPERS.contains(word) || (is_wrapped && is_setting(word))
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
            Some(Parts::Simple { commands, is_uncertain: false })
        };
        assert_eq!(
            parts("A=1 make all 2>&1 | nice -n 5 tee 'a; b' && (cd x; ls)"),
            certain(&["make all 2>&1", "tee a; b", "cd x", "ls"])
        );
        assert_eq!(
            parts("echo \"at $(date) `id`\""),
            certain(&["date", "id", "echo at $(date) `id`"])
        );
    }
}
