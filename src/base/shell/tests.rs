use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn lines(script: &str) -> Vec<String> {
    commands(script)
        .unwrap()
        .iter()
        .map(|command| command.arguments().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn comments_and_here_documents_hold_no_commands() {
    assert_eq!(lines("a # don't; b\ncat <<EOF\nc; $D\nEOF\ne"), ["a", "cat", "e"]);
    assert_eq!(lines("a \"$(cat <<'EOF'\nb isn't (c)\nEOF\n)\" && d").len(), 3);
    assert_eq!(commands("<<$(''>a<<E${").unwrap_err(), ShellError::Syntax);
    assert_eq!(lines("case $x in y) a;; esac; f() { b 'c d'; }"), ["a", "b c d"]);
}

#[test]
fn a_variable_knows_its_place_and_its_quoting() {
    let script = "é $A \"${B}/$(x $C)\" '$D' \\$E `y $F`";
    let variables = commands(script)
        .unwrap()
        .into_iter()
        .flat_map(|command| command.words)
        .flat_map(|word| word.variables);
    let seen: Vec<_> = variables
        .map(|one| (one.name, one.is_quoted, one.at.map(|at| &script[at..at + 2])))
        .collect();
    let expected = [
        ("C", false, Some("$C")),
        ("F", false, None),
        ("A", false, Some("$A")),
        ("B", true, Some("${")),
    ];
    assert_eq!(seen, expected.map(|(name, is_quoted, text)| (name.to_owned(), is_quoted, text)));
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    for (open, close) in [
        ("( ", " )"),
        ("(", ")"),
        ("x $(", ")"),
        ("x \"$(", ")\""),
        ("{ ", "; }"),
        ("if x; then ", "; fi"),
        ("x ${a:-", "}"),
    ] {
        let nested = |depth| commands(&format!("{}y{}", open.repeat(depth), close.repeat(depth)));
        assert!(nested(MOST_NESTING).is_ok(), "{open}");
        assert_eq!(nested(10_000).unwrap_err(), ShellError::TooDeep, "{open}");
        assert_eq!(commands(&open.repeat(MOST_NESTING)).unwrap_err(), ShellError::Syntax, "{open}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_place_is_always_that_of_a_dollar(script in "(\\$A|<<E|<<|''|\\$\\(|\\$\\{|9{21}|~\\+|[-aE$'\"`\\\\(){};&|<>#=~ \\né]){0,16}") {
        let commands = commands(&script).unwrap_or_default();
        let words = commands.into_iter().flat_map(|command| command.words);
        for at in words.flat_map(|word| word.variables).filter_map(|variable| variable.at) {
            prop_assert!(script[at..].starts_with('$'));
        }
    }
}
