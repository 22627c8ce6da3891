//! Codex runs a hook's command in the user's login shell, which is zsh on a Mac. We run bash, and
//! look for what would go otherwise there. A script with a first line of `#!` is not affected.

use regex::regex;

use crate::base::shell;
use crate::base::shell::{Command, Role};

const ECHO: &str = "the command runs in the user's login shell, and zsh's `echo` expands the backslash, which breaks the JSON; write `printf '%s\\n'`, or move the command into a script that starts with `#!/bin/bash`";
const BASH_ONLY: &str = "the command runs in the user's login shell, and needs that to be bash; move it into a script that starts with `#!/bin/bash`";
const BUILTINS: [&str; 4] = ["mapfile", "readarray", "shopt", "compgen"];

/// Why `script`, which got `payload` and `printed` that, may decide otherwise in another shell.
pub fn dependence(script: &str, payload: &str, printed: &str) -> Option<&'static str> {
    let commands = shell::commands(script).ok()?;
    if commands.iter().any(|command| echoes_backslash(command, payload, printed)) {
        return Some(ECHO);
    }
    // Bash's own variables, `${!a}`, `${a,,}`, `${a^^}`, `${a@Q}`, and arrays, which zsh counts from 1.
    let expansion = regex!(r"BASH_REMATCH|PIPESTATUS|\$\{(!|\w+([,^@]|\[\d))");
    (commands.iter().any(needs_bash) || expansion.is_match(script) || splits_a_variable(&commands))
        .then_some(BASH_ONLY)
}

fn echoes_backslash(command: &Command, payload: &str, printed: &str) -> bool {
    let mut arguments = command.arguments();
    // With a flag the two shells agree, and what goes to a file or to stderr is no JSON.
    let is_plain_echo = arguments.next() == Some("echo")
        && !matches!(arguments.next(), Some("-e" | "-E"))
        && command.words.iter().all(|word| word.role != Role::Redirection);
    let may_hold_one = [payload, printed].iter().any(|text| has_escape(text));
    is_plain_echo
        && command.words.iter().any(|word| {
            has_escape(&word.text)
                || (may_hold_one && (word.is_computed || !word.variables.is_empty()))
        })
}

/// `echo` leaves a backslash before a quote as it is.
fn has_escape(text: &str) -> bool {
    text.split('\\').skip(1).any(|rest| !rest.starts_with(['"', '\'', '/']))
}

fn needs_bash(command: &Command) -> bool {
    let mut arguments = command.arguments();
    match arguments.next() {
        Some("[" | "test") => arguments.any(|word| word == "=="),
        Some("[[") => false,
        Some("read") => arguments.any(|word| regex!(r"^-\w*[anp]").is_match(word)),
        // To zsh, a pattern that matches no file is an error.
        program => {
            program.is_some_and(|name| BUILTINS.contains(&name))
                || command.words.iter().any(|word| word.role == Role::Argument && word.is_pattern)
        }
    }
}

/// Whether a variable that holds several words is used without quotes. zsh keeps it as one word.
fn splits_a_variable(commands: &[Command]) -> bool {
    let words = |role| {
        commands.iter().flat_map(|command| &command.words).filter(move |word| word.role == role)
    };
    let holds_several = |name: &str| {
        let mut assigned = words(Role::Assignment)
            .filter(|word| !word.is_computed)
            .filter_map(|word| word.text.split_once('='));
        assigned.any(|(own, value)| own == name && value.contains(' '))
    };
    words(Role::Argument)
        .flat_map(|word| &word.variables)
        .any(|variable| !variable.is_quoted && holds_several(&variable.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_zsh_would_do_otherwise_is_named() {
        let (plain, escaped) = (r#"{"command":"echo \"a\""}"#, r#"{"command":"a\nb"}"#);
        let piped = r#"input=$(cat); echo "$input" | jq ."#;
        let rows = [
            (r#"echo '{"reason":"a\nb"}'"#, plain, Some(ECHO)),
            (r#"echo '{"reason":"a \"b\""}'"#, plain, None),
            (r#"printf '%s\n' '{"reason":"a\nb"}'"#, plain, None),
            (r"echo 'a\nb' >&2; exit 2", plain, None),
            (piped, escaped, Some(ECHO)),
            (piped, plain, None),
            (r#"[ "$a" == b ] && exit 2"#, plain, Some(BASH_ONLY)),
            ("./guard.sh", escaped, None),
            ("x=$(cat); case ${x,,} in *ls*) exit 2;; esac", plain, Some(BASH_ONLY)),
            ("x=$(cat); case $x in *ls*) exit 2;; esac", plain, None),
            ("x=$(cat); [[ $x == *ls* ]] && exit 2", plain, None),
            ("a=(x y); test ${a[0]}", plain, Some(BASH_ONLY)),
            (r#"c="sh h.sh"; $c"#, plain, Some(BASH_ONLY)),
            (r#"c="a b"; ./guard.sh "$c""#, plain, None),
            ("grep -q l[s] && sh h.sh", plain, Some(BASH_ONLY)),
            ("grep -q 'l[s]*' && [ $? = 0 ]", plain, None),
        ];
        for (script, payload, expected) in rows {
            assert_eq!(dependence(script, payload, ""), expected, "{script}");
        }
    }
}
