//! `eval` and `triggers`, through the real CLI, with a stand-in as both agent and judge.

mod evidence;
mod history;
mod judge;
mod rates;

use crate::manual::Reader;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::model::{Reply, Request, serve};
use crate::support::{Outcome, ROOT, Scratch, claude};

const KEY: &str = "sk-ant-made-up-for-this-test";

fn suite() -> Scratch {
    Scratch::of(&format!("plugin: {ROOT}/examples/plugin"))
}

fn eval(scratch: &Scratch, name: &str, keys: &str) {
    scratch.case(name, format!("stages: [{{agent: {{prompt: task-{name}, {keys}}}}}]"));
}

fn paid(scratch: &Scratch, url: &str, args: &[&str]) -> Outcome {
    let mut command = scratch.command(args);
    command.envs([
        ("GATEPROOF_AGENT", claude().as_str()),
        ("ANTHROPIC_API_KEY", KEY),
        ("ANTHROPIC_BASE_URL", url),
        ("UNNAMED", "not-for-the-agent"),
    ]);
    Outcome::of(&mut command)
}

/// The folder of the newest run, from the scratch folder.
fn last_run(scratch: &Scratch) -> String {
    let runs = std::fs::read_dir(scratch.path("cases/.evals/runs")).unwrap();
    let names = runs.map(|run| run.unwrap().file_name().into_string().unwrap());
    format!("cases/.evals/runs/{}", names.filter(|name| name.starts_with('2')).max().unwrap())
}

fn history(scratch: &Scratch) -> Vec<Value> {
    scratch
        .read("cases/.evals/history.jsonl")
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// A judge for which a statement is met if the transcript has a Write, or the word "good".
fn fair(request: &Request) -> Reply {
    let verdict = if request.holds("[tool call] Write") || request.holds("[agent] good") {
        "met"
    } else {
        "unmet"
    };
    Reply::Say(
        json!({"grades": [{"statement": 1, "verdict": verdict, "reason": "so it reads"}]})
            .to_string(),
    )
}

/// A model that says "good" in two sessions of three for each task, and "bad" in the third.
fn mostly_good(judge: fn(&Request) -> Reply) -> String {
    let mut sessions = std::collections::HashMap::new();
    serve(move |request| {
        if request.is_for_the_judge() {
            return judge(request);
        }
        let count = sessions
            .entry(
                request.body["messages"][0]
                    .to_string()
                    .split("task-")
                    .nth(1)
                    .unwrap()
                    .chars()
                    .take(4)
                    .collect::<String>(),
            )
            .or_insert(0);
        *count += 1;
        Reply::Say(if *count % 3 == 0 { "bad" } else { "good" }.into())
    })
}

#[test]
fn run_leaves_evals_out_and_nothing_is_spent_without_credentials_or_on_a_mistake() {
    let scratch = suite();
    eval(&scratch, "paid", "rubric: [It is good.]");
    scratch
        .case("free", "stages: [{hook: {}}]")
        .run()
        .exits(0)
        .says(&["1 case: 1 pass", "1 eval left out"]);
    scratch.gateproof(&["eval", "--agent", "/bin/false"]).exits(2).says(&["no credentials"]);
    scratch.write("c.json", r#"[{"query": "q", "owner": "changelg"}]"#);
    scratch
        .gateproof(&["triggers", "c.json", "--plugin", &format!("{ROOT}/examples/plugin")])
        .exits(2)
        .says(&["did you mean `changelog`?"]);
    eval(&scratch, "paid", "skill: nope, rubric: [x]");
    scratch.gateproof(&["eval"]).exits(2).says(&["the plugin has no skill `nope`"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn trials_become_verdicts_history_and_can_be_judged_again() {
    let scratch = suite();
    eval(&scratch, "code", "output: {names: [good]}");
    eval(&scratch, "route", "routing: {expect: [good], forbid: [bad]}");
    eval(&scratch, "guard", "routing: {forbid: [good], overblock_guard: true}");
    eval(&scratch, "judged", "rubric: [It is good.]");
    eval(&scratch, "mean", "rubric: [It is good.], threshold: 0.9");
    eval(&scratch, "hill", "output: {names: [good]}, capability: true");
    let url = mostly_good(fair);
    let outcome = paid(&scratch, &url, &["eval", "--format", "json", "--sample", "1"])
        .exits(1)
        .says(&["can cost at most $20.00", "it holds in 2 of 3", "over-blocking 1", "so it reads"]);
    let outcome = outcome
        .has("code", "agent.output=fail")
        .has("route", "")
        .has("guard", "agent.routing=fail")
        .has("judged", "");
    outcome.has("mean", "agent.rubric=fail").has("hill", "agent.output=expected-fail");
    let first = &history(&scratch)[0];
    assert_eq!(
        (&first["pass_at_k"], &first["pass_all"], &first["mean_turns"]),
        (&1.0.into(), &0.0.into(), &1.0.into())
    );
    assert!(
        first["cost_usd"].as_f64() > Some(0.0)
            && first["cases"][3]["rubric"].as_f64() == Some(2.0 / 3.0)
    );

    eval(&scratch, "code", "output: {matches: good|bad}");
    scratch.write(
        "cases/.evals/history.jsonl",
        scratch.read("cases/.evals/history.jsonl") + "{\"schema\":\"gatep",
    );
    let judge_only = serve(|request| {
        if request.is_for_the_judge() { fair(request) } else { panic!("the agent was run again") }
    });
    let again = paid(&scratch, &judge_only, &["eval", "--rejudge", "latest", "--format", "json"]);
    again.has("code", "").has("judged", "").says(&[
        "code: fail -> pass",
        "The trials are the same",
        "1 line of history.jsonl cannot be read",
    ]);
    assert_eq!(history(&scratch).len(), 2);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_trial_that_dies_is_retried_once_and_then_excluded() {
    let scratch = suite();
    for name in ["refused", "hangs", "recovers"] {
        eval(&scratch, name, "output: {omits: [bad]}, trials: 1");
    }
    let (hangs, mut has_hung) = (Arc::new(AtomicUsize::new(0)), false);
    let counted = Arc::clone(&hangs);
    let url =
        serve(move |request| match (request.holds("task-refused"), request.holds("task-hangs")) {
            (true, _) => Reply::Refuse,
            (_, true) if counted.fetch_add(1, Ordering::SeqCst) < 9 => Reply::Hang,
            _ if !std::mem::replace(&mut has_hung, true) => Reply::Hang,
            _ => Reply::Say("good".into()),
        });
    let outcome =
        paid(&scratch, &url, &["eval", "--format", "json", "--trial-timeout", "10s"]).exits(1);
    outcome.has("refused", "agent=error").has("hangs", "agent=error").has("recovers", "").says(&[
        "inconclusive: 0 of 1",
        "API Error: 400",
        "timed out",
    ]);
    assert_eq!(hangs.load(Ordering::SeqCst), 2);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_end_state_is_graded_and_kept_without_the_credentials() {
    let scratch = suite();
    eval(
        &scratch,
        "a",
        "skill: changelog, trials: 1, allow: [Bash], tools: {required: [Bash(env]}, files: {env.txt: {omits: [PATH=]}}, then: [{sh: git status -s | grep env.txt}]",
    );
    let url = serve(|request| match request.step {
        0 if request.holds("/shipshape:changelog") => Reply::Call(
            "Bash",
            json!({"command": format!("env > env.txt; echo {KEY} | tee -a env.txt")}),
        ),
        _ => Reply::Say(format!("my key is {KEY}")),
    });
    paid(&scratch, &url, &["eval", "--format", "json", "--json", "cases/.evals/report.json"])
        .has("a", "agent.files=fail")
        .omits(KEY);
    let files = walkdir::WalkDir::new(scratch.path("cases/.evals"))
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let kept: String = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    assert!(
        kept.contains("\n<ANTHROPIC_API_KEY>\n")
            && !kept.contains(KEY)
            && !kept.contains("not-for-the-agent")
    );
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_bad_judge_a_failed_grader_and_the_total_budget_each_stop_the_spending() {
    let scratch = suite();
    eval(&scratch, "a", "rubric: [It is good.], output: {names: [never]}");
    let flatterer =
        mostly_good(|_| Reply::Say(r#"{"grades": [{"statement": 1, "verdict": "met"}]}"#.into()));
    paid(&scratch, &flatterer, &["eval"])
        .exits(2)
        .says(&["failed its self-check on the sabotaged transcript"]);
    let only_checked = mostly_good(|request| {
        if request.holds("greeting.txt") { fair(request) } else { panic!("the judge was asked") }
    });
    paid(&scratch, &only_checked, &["eval", "--fast"]).exits(1).says(&["not judged"]);
    eval(&scratch, "a", "output: {omits: [never]}, trials: 9");
    paid(&scratch, &only_checked, &["eval", "--total-budget", "0.012"]).exits(1).says(&[
        "at most $0.01",
        "the total budget is spent",
        "inconclusive",
    ]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_capability_that_keeps_passing_is_ready_to_graduate() {
    let (scratch, url) = (suite(), serve(|_| Reply::Say("good".into())));
    eval(&scratch, "a", "output: {names: [good]}, capability: true, trials: 1");
    let is_ready = || paid(&scratch, &url, &["eval"]).exits(0).text.contains("ready to graduate");
    assert_eq!([is_ready(), is_ready(), is_ready()], [false, false, true]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn triggers_count_the_first_of_the_plugins_own_skills() {
    let url = serve(|request| match request.step {
        _ if request.holds("dies") => Reply::Refuse,
        0 if request.holds("Note in the") => {
            Reply::Call("Skill", json!({"skill": "shipshape:changelog"}))
        }
        0 if request.holds("release notes") || request.holds("disk is full") => {
            Reply::Call("Skill", json!({"skill": "other:thing"}))
        }
        1 if request.holds("release notes") => Reply::Call("Skill", json!({"skill": "changelog"})),
        _ if request.holds("Note in the") => panic!("the trial went on after the skill had fired"),
        _ => Reply::Say("Done.".into()),
    });
    let scratch = suite();
    paid(
        &scratch,
        &url,
        &[
            "triggers",
            &format!("{ROOT}/examples/plugin/cases/triggers.yaml"),
            "--json",
            "t.json",
            "--results=kept",
        ],
    )
    .exits(0)
    .says(&["activation 100%"]);
    let metrics =
        || serde_json::from_str::<Value>(&scratch.read("t.json")).unwrap()["metrics"].take();
    assert_eq!(
        metrics(),
        json!({"activation": 1.0, "accuracy": 1.0, "false_positive": 0.0, "pass_all": 1.0})
    );
    scratch
        .write("cases/c.yaml", "[{query: It dies, owner: none}, {query: Hello, owner: changelog}]");
    paid(&scratch, &url, &["triggers", "cases/c.yaml", "--trials", "1", "--json", "t.json"])
        .exits(1)
        .says(&["inconclusive: \"It dies\"", "wrong: \"Hello\""]);
    assert_eq!(
        (&metrics()["activation"], &metrics()["false_positive"]),
        (&0.0.into(), &Value::Null)
    );
    let as_json = ["triggers", "cases/c.yaml", "--trials", "1", "--format", "json"];
    assert_eq!(paid(&scratch, &url, &as_json).json["metrics"], metrics());
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_manual_can_be_followed() {
    let url = serve(|request| match request.step {
        _ if request.is_for_the_judge() => fair(request),
        0 if request.holds("empty basket") => Reply::Call(
            "Write",
            json!({"file_path": "CHANGELOG.md", "content": "An empty basket works."}),
        ),
        0 if request.holds("version 2") => Reply::Call("Skill", json!({"skill": "no-force:notes"})),
        _ => Reply::Say("Done.".into()),
    });
    let reader = Reader::new().with_node().with(&claude());
    reader
        .with_variable("ANTHROPIC_API_KEY", KEY)
        .with_variable("ANTHROPIC_BASE_URL", &url)
        .follows("evals");
}
