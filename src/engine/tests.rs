use std::sync::Arc;

use super::*;
use crate::case::tests::{compiled, host, on_doc};
use crate::checks::{BlockId, Status};
use crate::gate::Fault;
use crate::workspace::{RelPath, Supervisor};

fn engine() -> Engine {
    Engine::under(Arc::new(Supervisor::new().unwrap()), Options::default(), &host()).unwrap()
}

#[test]
fn a_trial_holds_what_was_seen_and_a_verdict_under_each_id() {
    let case = on_doc("check: {failing: 2, report: [{line: 2}]}");
    let trial = engine().execute(&case);
    let status = |key| trial.status_of(case.assertions().find(|one| one.key.0 == key).unwrap().id);
    assert_eq!(
        ["failing", "report", "read_only"].map(status),
        [Status::Fail, Status::Pass, Status::Pass]
    );
    assert_eq!(trial.blocks[0].seen.exit, Some(1));
}

#[test]
fn a_stop_says_where_it_happened_and_cuts_the_rest_off() {
    let stage = "files: [{path: doc.md, check: {failing: 1}}]";
    let case =
        compiled(&format!("stages: [{{{stage}}}, {{steps: [{{sh: exit 3}}], {stage}}}]")).unwrap();
    let trial = engine().execute(&case);
    let stop = trial.stop.as_ref().unwrap();
    assert!(matches!(*stop.fault, Fault::Exit { code: 3, .. }));
    assert_eq!((stop.place, stop.commands.clone(), trial.blocks.len()), (Place::Steps(1), 1..2, 1));
    assert_eq!(trial.status_of(case.assertions().last().unwrap().id), Status::Error);
}

#[test]
fn an_xfail_for_another_version_is_left_out_of_the_verdict_and_stays_in_the_plan() {
    let case = on_doc("check: {failing: 0, xfail: {reason: why, versions: '<1'}}");
    let trial = engine().execute(&case);
    let assertion = case.assertions().next().unwrap();
    assert!(assertion.xfail.is_some());
    assert_eq!(trial.status_of(assertion.id), Status::Fail);
}

#[test]
fn a_second_run_is_told_from_the_first() {
    let trial = engine().execute(&on_doc("fix: {after: \"one\\nthe end\\n\"}"));
    assert!(!trial.is_red());
    assert_eq!(
        trial.commands.iter().map(|command| command.phase).collect::<Vec<_>>(),
        [Phase::Main, Phase::SecondRun]
    );
}

#[test]
fn a_machine_can_be_had_just_before_any_block() {
    let (case, path) =
        (on_doc("fix: {names: [the]}, context: {names: [R1]}"), RelPath::parse("doc.md").unwrap());
    let text_before = |block| {
        engine().at_block(&case, BlockId(block), |executor| {
            Ok(executor.workspace().read(executor.layout().project(), &path)?)
        })
    };
    assert_eq!(text_before(0).unwrap(), b"one\nteh end\n");
    assert_eq!(text_before(1).unwrap(), b"one\nthe end\n");
}
