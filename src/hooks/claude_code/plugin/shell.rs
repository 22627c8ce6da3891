//! Splits a shell command into the simple commands that a permission rule is tried on.

/// Programs that only run another, and are looked through.
const WRAPPERS: [&str; 5] = ["timeout", "time", "nice", "nohup", "stdbuf"];

/// Words of the shell's own that can stand before a command.
const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];

#[derive(Debug, PartialEq)]
pub struct Subcommand {
    pub text: String,
    /// It stands inside `$(...)` or backticks.
    pub is_substituted: bool,
}

/// The top level, or one substitution or subshell that is still open.
#[derive(Default)]
struct Level {
    text: String,
    closer: Option<char>,
    quote: Option<char>,
    is_substituted: bool,
}

pub fn subcommands(script: &str) -> Vec<Subcommand> {
    let (mut found, mut outer, mut level) = (Vec::new(), Vec::new(), Level::default());
    let mut finish = |level: &mut Level| {
        let text = without_preamble(&std::mem::take(&mut level.text));
        found.extend(
            (!text.is_empty()).then_some(Subcommand { text, is_substituted: level.is_substituted }),
        );
    };
    let mut chars = script.chars().peekable();
    while let Some(c) = chars.next() {
        let inner = |closer, is_substituted| Level {
            closer: Some(closer),
            is_substituted,
            ..Level::default()
        };
        match (level.quote, c) {
            (Some(quote), _) if c == quote => level.quote = None,
            (Some('\''), _) => level.text.push(c),
            (_, '\\') => level.text.extend(chars.next().filter(|&next| next != '\n')),
            (None, _) if level.closer == Some(c) => {
                finish(&mut level);
                level = outer.pop().unwrap_or_default();
            }
            (_, '`') => outer.push(std::mem::replace(&mut level, inner('`', true))),
            (_, '$') if chars.next_if_eq(&'(').is_some() => {
                outer.push(std::mem::replace(&mut level, inner(')', true)))
            }
            (None, '(') => {
                let subshell = inner(')', level.is_substituted);
                outer.push(std::mem::replace(&mut level, subshell));
            }
            (None, '\'' | '"') => level.quote = Some(c),
            (None, '&') if level.text.ends_with(['>', '<']) => level.text.push(c),
            (None, ';' | '&' | '|' | '\n') => finish(&mut level),
            _ => level.text.push(c),
        }
    }
    outer.iter_mut().chain([&mut level]).for_each(finish);
    found
}

/// The command from its program on, without assignments, keywords and wrappers.
fn without_preamble(command: &str) -> String {
    let mut is_wrapped = false;
    let words = command.split_whitespace().skip_while(|word| {
        is_wrapped |= WRAPPERS.contains(word);
        let is_assignment = word
            .split_once('=')
            .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        let is_wrapper_option =
            is_wrapped && word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        is_assignment || is_wrapper_option || WRAPPERS.contains(word) || KEYWORDS.contains(word)
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_operators_outside_quotes() {
        let texts =
            |script| subcommands(script).into_iter().map(|part| part.text).collect::<Vec<_>>();
        assert_eq!(
            texts("A=1 make all 2>&1 | nice -n 5 tee 'a; b' && (cd x; ls)"),
            ["make all 2>&1", "tee a; b", "cd x", "ls"]
        );
        assert_eq!(texts("echo \"at $(date) `id`\""), ["date", "id", "echo at"]);
    }
}
