use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::base::diagnostic::Source;
use crate::testing::seeded;

fn read(text: &str) -> Result<Value, Vec<String>> {
    let mut problems = Diagnostics::default();
    let node = parse(&Source::new("f.yaml", text), &mut problems);
    let result = problems.finish(node.as_ref().map(Json::of));
    result.map_err(|all| all.into_iter().map(|one| one.message).collect())
}

#[test]
fn aliases_and_merge_keys_are_expanded_and_own_keys_win() {
    let value = read("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\nc: *a\n").unwrap();
    assert_eq!(value["b"], json!({"x": 1, "y": 3}));
    assert_eq!(value["c"], value["a"]);
}

#[test]
fn every_duplicate_key_is_reported() {
    assert_eq!(
        read("a: 1\na: 2\nb: {c: 1, c: 1}\n").unwrap_err(),
        ["duplicate key `a`", "duplicate key `c`"]
    );
}

#[test]
fn a_second_document_is_refused_but_an_empty_one_is_not() {
    assert_eq!(read("---\na: 1\n---\n"), Ok(json!({"a": 1})));
    assert_eq!(read("a: 1\n---\nb: 2\n").unwrap_err(), ["a second document would be ignored"]);
}

#[test]
fn depth_is_limited_also_through_aliases() {
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    assert!(read(&nested(64)).is_ok());
    let through_alias = format!("a: &a {}\nb: {}", nested(40), nested(40).replace('1', "*a"));
    for text in [nested(65), nested(100_000), through_alias] {
        assert_eq!(read(&text).unwrap_err(), ["the file is nested more than 64 levels deep"]);
    }
}

#[test]
fn size_is_counted_with_aliases_expanded() {
    let text = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(50));
    assert!(read(&text).unwrap_err()[0].contains("4 MiB"));
}

#[test]
fn a_value_cannot_contain_itself() {
    assert!(read("a: &a [*a]").is_err());
}

#[test]
fn json_is_strict_and_its_last_duplicate_wins() {
    let json = |text: &str| parse_json(&Source::new("f.json", text)).map(|node| Json::of(&node));
    assert_eq!(json("{\n\t\"a\": 1,\n\t\"a\": \"\\ud83d\\ude00\"}"), Ok(json!({"a": "😀"})));
    assert_eq!(json("{\n\"a\": 1,\n}").unwrap_err().at.unwrap().line, 3);
}

#[test]
fn a_map_laid_over_another_merges_and_null_removes() {
    let node = |text: &str| parse(&Source::new("f", text), &mut Diagnostics::default()).unwrap();
    let merged =
        node("{a: {y: 3}, b: null, c: [9]}").over(&node("{a: {x: 1, y: 2}, b: 1, c: [1, 2]}"));
    assert_eq!(Json::of(&merged), json!({"a": {"x": 1, "y": 3}, "c": [9]}));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_scalar_reads_back(text in "[ -~\\n\\t\\ré😀\u{0}\u{85}\u{feff}\u{2028}]{0,12}") {
        prop_assert_eq!(read(&format!("{{k: {}}}", flow_scalar(&text))), Ok(json!({"k": text})));
    }

    #[test]
    fn no_text_panics_the_parser(text in "[-a:&*!|>'\"\\[\\]{},#?% \\n<é]{0,40}") {
        prop_assert!(read(&text).err().is_none_or(|problems| !problems.is_empty()));
    }
}
