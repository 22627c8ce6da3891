//! serde_yaml is the reference for what a document means, and our loader is held to it.

use proptest::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

use super::draft::tests::documents;
use super::{Json, parse, read_source};
use crate::base::diagnostic::{Diagnostics, Source};
use crate::testing::seeded;

fn ours(text: &str) -> Option<Value> {
    let mut problems = Diagnostics::default();
    let node = parse(&Source::new("f.yaml", text), &mut problems);
    problems.finish(node.as_ref().map(Json::of)).ok()
}

fn reference(text: &str) -> Option<Value> {
    let mut value: serde_yaml::Value = serde_yaml::from_str(text).ok()?;
    value.apply_merge().ok()?;
    serde_json::to_value(value).ok()
}

#[test]
fn every_yaml_file_of_the_repository_means_what_the_reference_says() {
    let entries = WalkDir::new(env!("CARGO_MANIFEST_DIR"))
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "target" || entry.depth() > 1)
        .map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml"))
        .collect();
    assert!(files.len() > 100, "only {} files were found", files.len());
    for path in files {
        let source = read_source(&path).unwrap();
        assert_eq!(ours(source.text()), reference(source.text()), "{}", path.display());
    }
}

const SCALAR: &str = "[-+]?[0-9]{1,3}|[-+]?[0-9]?\\.[0-9]{0,2}([eE][-+]?[0-9])?|0[xob][0-9a-f]{1,2}|1_000|1:30\
    |(?i:true|false|null|yes|no|on|off|y|n)|~|--- 1|[a-c]{1,2}( [a-c1])?|'[a1 ]{0,2}'|\"(\\\\n|\\\\u00e9|[a1 ]){0,3}\"|!!str 1";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_scalar_means_what_the_reference_says(scalar in SCALAR, other in SCALAR) {
        let text = format!("a: &a\n  k: {scalar}\n  m: {other}\nb: {{<<: *a, m: [{other}]}}\nc:\n- *a\n- >\n  {scalar}\n  {other}\n");
        prop_assert!(ours(&text).is_some(), "{}", text);
        prop_assert_eq!(ours(&text), reference(&text), "{}", text);
    }

    #[test]
    fn a_document_means_what_the_reference_says_whoever_wrote_it(draft in documents()) {
        let by_us = draft.to_yaml();
        let meaning = reference(&by_us);
        prop_assert!(meaning.is_some(), "{}", by_us);
        let by_reference = serde_yaml::to_string(&meaning).unwrap();
        for text in [by_us, by_reference, serde_json::to_string(&meaning).unwrap()] {
            prop_assert_eq!(ours(&text), meaning.clone(), "{}", text);
        }
    }
}
