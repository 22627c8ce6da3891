//! The simple commands that a permission rule is tried on.

use crate::shell::{self, Command, Role, ShellError};

/// Programs that only run another, and are looked through.
const WRAPPERS: [&str; 5] = ["timeout", "time", "nice", "nohup", "stdbuf"];

#[derive(Debug, PartialEq)]
pub struct Subcommand {
    pub text: String,
    /// It stands inside `$(...)` or backticks.
    pub is_substituted: bool,
}

pub fn subcommands(script: &str) -> Result<Vec<Subcommand>, ShellError> {
    let subcommand = |command: Command| Subcommand {
        text: without_preamble(&command),
        is_substituted: command.is_substituted,
    };
    Ok(shell::commands(script)?
        .into_iter()
        .map(subcommand)
        .filter(|one| !one.text.is_empty())
        .collect())
}

/// The command from its program on, without assignments and wrappers.
fn without_preamble(command: &Command) -> String {
    let words = command
        .words
        .iter()
        .filter(|word| word.role != Role::Assignment)
        .map(|word| word.text.as_str());
    let mut is_wrapped = false;
    let words = words.skip_while(|word| {
        is_wrapped |= WRAPPERS.contains(word);
        WRAPPERS.contains(word)
            || (is_wrapped && word.starts_with(|c: char| c == '-' || c.is_ascii_digit()))
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_operators_outside_quotes() {
        let texts = |script| {
            subcommands(script).unwrap().into_iter().map(|part| part.text).collect::<Vec<_>>()
        };
        assert_eq!(
            texts("A=1 make all 2>&1 | nice -n 5 tee 'a; b' && (cd x; ls)"),
            ["make all 2>&1", "tee a; b", "cd x", "ls"]
        );
        assert_eq!(texts("echo \"at $(date) `id`\""), ["date", "id", "echo at $(date) `id`"]);
    }
}
