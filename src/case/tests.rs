use std::path::Path;
use std::sync::Arc;

use super::*;
use crate::base::diagnostic::{Diagnostics, Source};
use crate::base::yaml;
use crate::base::yaml::Decode;
use crate::checks::{Conditions, Need};
use crate::workspace::{Fixture, Host, RelPath, Variation};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn host() -> Host {
    Host::new([("PATH".into(), "/usr/bin:/bin".into())], ROOT.into())
}

/// Compiles a case of the stand-in gate, whose project is `doc.md` with a typo.
pub fn compiled(text: &str) -> Result<Case, Vec<String>> {
    let folder = Path::new(ROOT).join("tests/stand-ins");
    let target = Some(folder.join("gate.yaml").display().to_string());
    let suite = Suite::load(&folder, &Overrides { target, ..Overrides::default() }, &host());
    let (mut problems, mut fixture) = (Diagnostics::default(), Fixture::default());
    fixture.add_text(&RelPath::parse("doc.md").unwrap(), "one\nteh end\n");
    let node = yaml::parse(&Source::new("expect.yaml", text), &mut problems).unwrap();
    let spec = Decode::decode(&node, &mut problems).unwrap();
    let case = compile(
        Written {
            native: None,
            agent: crate::agents::AgentKind::default(),
            spec,
            fixture,
            folder: &folder,
        },
        &Arc::new(suite.unwrap()),
        &mut problems,
    );
    problems.finish(Some(case)).map_err(|all| all.into_iter().map(|one| one.message).collect())
}

pub fn on_doc(blocks: &str) -> Case {
    compiled(&format!("stages: [{{files: [{{path: doc.md, {blocks}}}]}}]")).unwrap()
}

fn keys_with_xfail(case: &Case, conditions: &Conditions) -> Vec<&'static str> {
    case.assertions()
        .filter(|one| one.xfail_in(conditions).is_some())
        .map(|one| one.key.0)
        .collect()
}

#[test]
fn blocks_are_numbered_in_the_order_in_which_they_run() {
    let case = compiled(
        "stages:\n- {hook: {}, files: [{path: doc.md, fix: {}, check: {failing: 1}}]}\n- {commands: [{args: []}]}",
    );
    let order: Vec<_> = case
        .unwrap()
        .blocks()
        .map(|block| format!("{} {}", block.id.0, block.action.surface()))
        .collect();
    assert_eq!(order, ["0 check", "1 fix", "2 hook", "3 command"]);
}

#[test]
fn an_assertion_keeps_its_id_in_a_variation_that_drops_another() {
    let case = on_doc("check: {json: {$.score: 90}, report: [{rule: R1}]}");
    let id_of = |case: &Case, key| case.assertions().find(|one| one.key.0 == key).map(|one| one.id);
    let varied = case.derive(&[Derivation::Varied(Variation::Crlf)]).unwrap();
    assert_eq!(id_of(&varied, "json"), None);
    assert_eq!(id_of(&varied, "report").unwrap(), id_of(&case, "report").unwrap());
}

#[test]
fn an_xfail_covers_what_is_written_and_a_law_only_by_name() {
    let plain = Conditions::default();
    assert_eq!(keys_with_xfail(&on_doc("fix: {after: x, xfail: why}"), &plain), ["after"]);
    let named = on_doc("fix: {after: x, xfail: {reason: why, only: [converges]}}");
    assert_eq!(keys_with_xfail(&named, &plain), ["converges"]);
}

#[test]
fn an_xfail_applies_to_its_own_versions_and_variations() {
    let case = on_doc("check: {failing: 0, xfail: {reason: why, versions: '<2', vary: [bom]}}");
    let applies = |major, variation| {
        let version = Some(semver::Version::new(major, 0, 0));
        !keys_with_xfail(&case, &Conditions { version, variation, ..Conditions::default() })
            .is_empty()
    };
    assert!(applies(1, Some(Variation::Bom)));
    assert!(
        !applies(2, Some(Variation::Bom))
            && !applies(1, Some(Variation::Crlf))
            && !applies(1, None)
    );
}

#[test]
fn only_a_block_that_asks_about_a_second_run_needs_one() {
    let case = on_doc("check: {failing: 1}, fix: {}");
    let needs: Vec<_> = case.blocks().map(|block| block.has_need(Need::SecondRun)).collect();
    assert_eq!(needs, [false, true]);
}

#[test]
fn a_block_that_could_not_fail_is_refused() {
    let problems = compiled("stages: [{files: [{path: doc.md, check: {}}]}]").unwrap_err();
    assert_eq!(problems, ["this block asserts nothing"]);
}
