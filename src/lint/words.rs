//! Splits a hook's command into words, noting how the plugin's root is quoted in each.

pub const ROOT_NAME: &str = "CLAUDE_PLUGIN_ROOT";

/// A word of a shell command, without its quotes.
#[derive(Default)]
pub struct Word {
    pub text: String,
    /// Each mention of the root in it: which of the command's mentions it is, and the quote around it.
    pub roots: Vec<(usize, Option<char>)>,
}

/// The simple commands of `script`, none of them empty.
pub fn split(script: &str) -> Vec<Vec<Word>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), Word::default());
    // The quotes that enclose each `$(` which is still open.
    let (mut quote, mut outer, mut mentions) = (None, Vec::new(), 0);
    let mut chars = script.char_indices().chain([(script.len(), ';')]);
    while let Some((at, c)) = chars.next() {
        if script[at..].starts_with(ROOT_NAME) {
            word.roots.extend(
                (word.text.ends_with('$') || word.text.ends_with("${"))
                    .then_some((mentions, quote)),
            );
            mentions += 1;
        }
        let is_break = match (quote, c) {
            (Some(open), _) if c == open => {
                quote = None;
                continue;
            }
            (Some('"'), '(') if word.text.ends_with('$') => {
                outer.push(quote.take());
                true
            }
            (None, '\'' | '"') => {
                quote = Some(c);
                continue;
            }
            (None | Some('"'), '\\') => {
                // An escaped dollar starts no variable, so it is not kept as one.
                word.text.extend(
                    chars.next().map(|(_, escaped)| escaped).filter(|escaped| *escaped != '$'),
                );
                continue;
            }
            (None, '(') => {
                outer.push(None);
                true
            }
            (None, ')') => {
                quote = outer.pop().flatten();
                true
            }
            (None, ';' | '&' | '|' | '\n') => true,
            (None, ' ' | '\t' | '<' | '>') => false,
            _ => {
                word.text.push(c);
                continue;
            }
        };
        words.extend(Some(std::mem::take(&mut word)).filter(|word| !word.text.is_empty()));
        if is_break && !words.is_empty() {
            commands.push(std::mem::take(&mut words));
        }
        // What follows a substitution belongs to the command around it, and is not a program.
        words.extend(
            (is_break && c == ')').then(|| Word { text: "()".to_owned(), roots: Vec::new() }),
        );
    }
    commands
}
