//! A fix that is right on a seed does not lose the code of a small variant of it.
//!
//! Each way of losing it is told apart from a mere difference, since most differences are harmless.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::base::diagnostic::quoted;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{FixedText, Key, Law, Need, Observation};
use crate::gate::language::{Language, Token, TokenKind};

pub const KEY: Key = Key("keeps_code");

#[derive(Debug)]
pub struct KeepsCode {
    pub language: Arc<Language>,
    pub seed: String,
    /// What the fix makes of the seed, if that is known already.
    pub fixed_seed: Option<String>,
}

/// The seed and the variant, each before and after the fix.
struct Texts<'t> {
    language: &'t Language,
    seed: &'t str,
    fixed_seed: &'t str,
    variant: &'t str,
    fixed: &'t str,
}

impl Law for KeepsCode {
    fn statement(&self) -> Cow<'static, str> {
        "the fix loses no code that it keeps in the seed".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        let of_seed = self.fixed_seed.is_none().then_some(Need::FixOf(&self.seed));
        of_seed.into_iter().chain([Need::FixedText]).collect()
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let FixedText { path, before, after, of_seed } = observed(seen.fixed_text.as_ref())?;
        let (Some(variant), Some(fixed), Some(fixed_seed)) =
            (before, after, self.fixed_seed.as_ref().or(of_seed.as_ref()))
        else {
            return untried(format!("`{path}` is not a file before and after"));
        };
        let texts =
            Texts { language: &self.language, seed: &self.seed, fixed_seed, variant, fixed };
        texts.damage().map_or(Ok(()), broken)
    }
}

impl Texts<'_> {
    fn damage(&self) -> Option<String> {
        if self.fixed == self.variant {
            return None;
        }
        if self.language.is_prose() {
            return self.shifted().or_else(|| self.unnested());
        }
        let all = [self.seed, self.fixed_seed, self.variant, self.fixed]
            .map(|text| self.language.tokens(text));
        let [seed, fixed_seed, variant, fixed] = all.each_ref().map(Vec::as_slice);
        self.swallowed(fixed_seed, variant, fixed)
            .or_else(|| fused(fixed_seed, variant, fixed))
            .or_else(|| self.split([seed, fixed_seed, variant, fixed]))
            .or_else(|| self.joined(variant, fixed))
            .or_else(|| self.shifted())
    }

    /// A comment has grown by something that is code in the variant or in the seed's fix.
    fn swallowed(
        &self,
        fixed_seed: &[Token<'_>],
        variant: &[Token<'_>],
        fixed: &[Token<'_>],
    ) -> Option<String> {
        let [of_seed, of_variant, of_fixed] =
            [fixed_seed, variant, fixed].map(|tokens| self.comments(tokens));
        let known = || of_variant.iter().chain(&of_seed);
        let code =
            variant.iter().chain(fixed_seed).filter(|token| token.kind != TokenKind::Comment);
        of_fixed.iter().filter(|comment| known().all(|own| own != *comment)).find_map(|comment| {
            let start = of_variant
                .iter()
                .filter(|own| comment.starts_with(**own))
                .max_by_key(|own| own.len())?;
            let rest = known()
                .fold(comment[start.len()..].to_owned(), |rest, other| rest.replace(other, ""));
            let is_code = code.clone().any(|token| rest.trim().starts_with(token.text));
            is_code.then(|| {
                format!(
                    "the code {} ends up inside the comment {}",
                    quoted(rest.trim()),
                    quoted(start)
                )
            })
        })
    }

    /// Each without the sign that ends it.
    fn comments<'t>(&self, tokens: &[Token<'t>]) -> Vec<&'t str> {
        let end = self.language.written.block_comment.last().map_or("", |sign| sign.as_str());
        of_kind(tokens, TokenKind::Comment)
            .map(|text| text.strip_suffix(end).unwrap_or(text).trim_end())
            .collect()
    }

    /// The texts are compared without a byte order mark, so this variant is the seed.
    fn shifted(&self) -> Option<String> {
        let [seed, fixed_seed] =
            [self.seed, self.fixed_seed].map(|text| text.trim_start_matches('\u{feff}'));
        // Some fixes add a semicolon wherever anything at all comes before them.
        let words = |text: &str| {
            String::from_iter(text.replace(';', "").split_whitespace().flat_map(|word| [word, " "]))
        };
        let is_other = self.variant == seed && words(self.fixed) != words(fixed_seed);
        is_other.then(|| {
            format!("a BOM changes the fix, which without it gives {}", quoted(fixed_seed))
        })
    }

    /// A line that the fix adds lacks what every other line starts with, and so ends their block.
    fn unnested(&self) -> Option<String> {
        let (last, own) = (self.variant.lines().last()?, self.seed.lines().last()?);
        let indent = last.strip_suffix(own).filter(|indent| {
            !indent.is_empty() && self.variant.lines().count() == self.seed.lines().count()
        })?;
        let is_added = |line: &&str| {
            self.fixed_seed.lines().any(|own| own == *line)
                && self.seed.lines().all(|own| own != *line)
        };
        let is_outside = |line: &&str| {
            !line.trim().is_empty() && !line.starts_with(indent) && *line != indent.trim_end()
        };
        // A footnote, for one, rightly goes below the block.
        let mut lines = Vec::from_iter(self.fixed.lines().skip(1));
        lines.truncate(lines.iter().rposition(|line| line.starts_with(indent))?);
        let line = lines.into_iter().filter(is_outside).find(is_added)?;
        Some(format!("the new line {} is outside the block that it belongs to", quoted(line)))
    }

    /// The fix is the seed's, but for a line break that has lost its brackets.
    fn split(&self, [seed, fixed_seed, variant, fixed]: [&[Token<'_>]; 4]) -> Option<String> {
        if !self.language.line_ends_statement() {
            return None;
        }
        let [seed, fixed_seed, variant, fixed] =
            [seed, fixed_seed, variant, fixed].map(|tokens| self.statements(tokens));
        let is_split = seed == variant
            && fixed.concat() == fixed_seed.concat()
            && fixed.len() > fixed_seed.len();
        is_split.then(|| {
            "a line break has lost its brackets, so one statement has become two".to_owned()
        })
    }

    /// The tokens of each statement, without comments and parentheses.
    fn statements<'t>(&self, tokens: &[Token<'t>]) -> Vec<Vec<&'t str>> {
        let continuation = self.language.written.continuation.as_deref().map(String::as_str);
        let goes_on = |above: &Token<'_>, token: &Token<'_>| {
            !token.starts_line
                || token.depth > 0
                || token.closes()
                || Some(above.text) == continuation
        };
        let is_kept = |token: &&Token<'_>| {
            token.kind != TokenKind::Comment
                && !matches!(token.text, "(" | ")")
                && Some(token.text) != continuation
        };
        let statements = tokens
            .chunk_by(goes_on)
            .map(|own| Vec::from_iter(own.iter().filter(is_kept).map(|token| token.text)));
        statements.filter(|own| !own.is_empty()).collect()
    }

    /// A line now starts with a sign by which it goes on from a line that the seed does not have.
    fn joined(&self, variant: &[Token<'_>], fixed: &[Token<'_>]) -> Option<String> {
        let signs = self.language.written.joins_line_above.as_ref()?;
        let lone_words = |tokens: &[Token<'_>], joins: bool| -> HashSet<String> {
            let is_lone = |at: usize| {
                tokens[at].kind == TokenKind::Word && (at == 0 || tokens[at].starts_line)
            };
            let is_followed = |next: &Token<'_>| {
                next.starts_line && next.text.starts_with(|sign| signs.contains(sign)) == joins
            };
            let found = (1..tokens.len()).filter(|at| is_lone(at - 1) && is_followed(&tokens[*at]));
            found.map(|at| tokens[at - 1].text.to_owned()).collect()
        };
        let apart = lone_words(variant, false);
        let word = lone_words(fixed, true)
            .into_iter()
            .find(|word| apart.contains(word) && !self.seed.contains(word.as_str()))?;
        Some(format!("the fixed line now continues the line {} above it", quoted(&word)))
    }
}

fn of_kind<'a, 't>(
    tokens: &'a [Token<'t>],
    kind: TokenKind,
) -> impl Iterator<Item = &'t str> + Clone + 'a {
    tokens.iter().filter(move |token| token.kind == kind).map(|token| token.text.trim_end())
}

/// Two words that follow each other in the seed's fix have become one.
fn fused(fixed_seed: &[Token<'_>], variant: &[Token<'_>], fixed: &[Token<'_>]) -> Option<String> {
    let known: HashSet<_> =
        of_kind(variant, TokenKind::Word).chain(of_kind(fixed_seed, TokenKind::Word)).collect();
    of_kind(fixed, TokenKind::Word).filter(|word| !known.contains(word)).find_map(|word| {
        let [first, second] = fixed_seed.array_windows().find(|[first, second]| {
            // A number ends where its digits do.
            !first.text.starts_with(|start: char| start.is_ascii_digit())
                && word.strip_prefix(first.text) == Some(second.text)
        })?;
        Some(format!(
            "{} and {} are fused into {}",
            quoted(first.text),
            quoted(second.text),
            quoted(word)
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gate::language::tests::language;

    fn damage(file: &str, [seed, fixed_seed, variant, fixed]: [&str; 4]) -> String {
        Texts { language: &language(file), seed, fixed_seed, variant, fixed }
            .damage()
            .unwrap_or_default()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        for (file, texts, says) in [
            (
                "a.js",
                ["a(!!b)", "a(c(b))", "a(!!b // why\n)", "a(c(b // why)\n)"],
                "inside the comment",
            ),
            ("a.py", ["return a", "return b", "return(a)", "returnb"], "fused into"),
            ("a.py", ["x = g(f(1))", "x = f(1)", "x = g(f\n(1))", "x = f\n(1)"], "has become two"),
            ("a.js", ["a + ''", "`${a}`", "start\na + ''", "start\n`${a}`"], "continues the line"),
            ("a.md", ["See a", "See <a>", "See a", "See<a>a"], "a BOM changes"),
            (
                "a.css",
                ["a{b:c}", "a{b:d}", "a{b:/* why */c}", "a{b:/* why d}*/"],
                "inside the comment",
            ),
            (
                "a.md",
                ["> a\n> b", "> a\n>\n> b", "- > a\n  > b", "- > a\n>\n  > b"],
                "outside the block",
            ),
        ] {
            assert!(damage(file, texts).contains(says), "{texts:?}");
        }
    }

    #[test]
    fn a_harmless_difference_is_none() {
        for (file, texts) in [
            ("a.js", ["a(!!b)", "a(b)", "a(!!b // why\n)", "a(b) // why"]),
            ("a.js", ["a(!!b) // c", "a(b) // c", "a(!!b // why\n) // c", "a(b) // why // c"]),
            ("a.js", ["a // c", "a // c a", "(a) // c", "(a) // c a"]),
            ("a.js", ["a + b", "`${a}`", "a // why\n+ b", "'// why' + a"]),
            ("a.py", ["a if b else c", "1 if b else c", "(a)if b else c", "1if b else c"]),
            ("a.py", ["x = g(f(1))", "x = f(1)", "x = g(f\n(1))", "x = (f\n(1))"]),
            ("a.js", ["a + ''", "`${a}`", "start\na + ''", "start\n;`${a}`"]),
            ("a.js", ["<a\n></a>", "<a></a>", "<a\n> // why\n</a>", "<a> // why</a>"]),
            ("a.js", ["f(a)", "(a)", "f(a)", ";(a)"]),
            ("a.md", ["a", "a\n\n[^1]: b", "> a", "> a\n\n[^1]: b"]),
            ("a.css", ["a{b:c}", "a{b:d}", "a{b:/* why */c}", "a{/* why */b:d}"]),
            ("a.md", ["a\n# b", "a\n\n# b", "> a\n> # b", "> a\n>\n> # b"]),
        ] {
            assert_eq!(damage(file, texts), "", "{texts:?}");
        }
    }
}
