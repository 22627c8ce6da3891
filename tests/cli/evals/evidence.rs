//! Whatever was paid for is kept, and a failure says where.

use super::*;

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_trial_that_times_out_keeps_what_it_did_and_its_cost_is_marked_as_an_estimate() {
    let scratch = suite();
    eval(&scratch, "a", "output: {omits: [bad]}, trials: 1");
    let url = serve(|request| match request.step {
        0 => Reply::Call("Write", json!({"file_path": "half.txt", "content": "so far"})),
        _ => Reply::Hang,
    });
    paid(&scratch, &url, &["eval", "--trial-timeout", "8s"])
        .exits(1)
        .says(&["┆ ~$1.00", "~ marks an estimate"]);
    let read = |file: &str| scratch.read(&format!("{}/a/trial-1/{file}", last_run(&scratch)));
    assert_eq!(read("attempt-1/project/half.txt"), "so far");
    assert!(read("attempt-2/broken-down.jsonl").contains("half.txt"));
    assert!(read("result.json").contains("timed out"));
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_trials_grades_are_there_before_the_next_one_starts() {
    let scratch = suite();
    eval(&scratch, "a", "output: {names: [good]}, trials: 2");
    let runs = scratch.path("cases/.evals/runs");
    let url = serve(move |_| {
        let mut files = walkdir::WalkDir::new(&runs).into_iter().flatten();
        Reply::Say(
            if files.any(|file| file.file_name() == "grades.json") { "good" } else { "bad" }.into(),
        )
    });
    paid(&scratch, &url, &["eval", "-j1"]).says(&["it holds in 1 of 2"]);
    let result = scratch.read(&format!("{}/a/trial-1/result.json", last_run(&scratch)));
    assert!(result.contains(r#""output""#) && result.contains(r#""fail""#), "{result}");
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_credential_in_a_files_name_is_masked() {
    let scratch = suite();
    eval(&scratch, "a", "changes: {}, allow: [Bash], trials: 1");
    let command = format!("mkdir d-{KEY}; touch d-{KEY}/f-{KEY}; ln -s {KEY} link");
    let url = serve(move |request| match request.step {
        0 => Reply::Call("Bash", json!({"command": command})),
        _ => Reply::Say("Done.".into()),
    });
    paid(&scratch, &url, &["eval"]).exits(1).says(&["f-<ANTHROPIC_API_KEY>"]).omits(KEY);
    for file in walkdir::WalkDir::new(scratch.path("cases/.evals")) {
        let path = file.unwrap().into_path();
        assert!(!format!("{path:?} {:?}", path.read_link()).contains(KEY), "{path:?}");
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_failed_rubric_names_its_trials_its_cost_has_the_judge_and_the_page_has_each_transcript() {
    let scratch = suite();
    eval(&scratch, "a", "rubric: [It is good.], threshold: 0.9");
    let outcome =
        paid(&scratch, &mostly_good(fair), &["eval", "-j1", "--html", "page.html"]).exits(1);
    let kept = format!("{}/a", last_run(&scratch));
    outcome.says(&["trial 3, \"It is good.\": unmet: so it reads", &kept, "rerun: gateproof eval"]);
    let run = &history(&scratch)[0];
    let self_checks =
        run["cost_usd"].as_f64().unwrap() - run["cases"][0]["cost_usd"].as_f64().unwrap();
    assert!((self_checks - 0.002).abs() < 1e-9, "{run}");
    let page = scratch.read("page.html");
    assert_eq!([page.matches("[agent] good").count(), page.matches("[agent] bad").count()], [2, 1]);
}
