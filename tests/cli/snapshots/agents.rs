//! Sessions, replays and evals, with a script standing in for the agent's CLI.

use super::assert_every_format;
use crate::support::{Outcome, suite};

const SESSION: &str = "\
stages:
  - agent:
      prompt: 'sh: echo bad'
      script: [Done.]
      files: {doc.md: absent, new.md: exists}
      tools: {required: [Write], forbidden: [Read], ordered: [Read, Edit]}
      denied: [Bash]
      output: {names: [good]}
      then: [{sh: exit 3}]
";

#[test]
fn sessions_and_replays() {
    let scratch = suite(&[
        ("session", SESSION),
        ("not-replayed", "stages: [{hook: {blocks: true, payload: {stop_hook_active: true}}}]"),
        (
            "breaks",
            "stages: [{hook: {event: UserPromptSubmit, prompt: 'sh: exit 3', fires: false}}]",
        ),
        ("agrees", "stages: [{hook: {event: SessionStart, fires: false}}]"),
        ("disagrees", "stages: [{hook: {event: SessionStart}}]"),
    ]);
    scratch.write(
        "cases/disagrees/.claude/settings.json",
        r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#,
    );
    assert_every_format("sessions", &scratch, &["run", "--agent", "./agent"]);
}

#[test]
fn evals() {
    let scratch = suite(&[]).with_writes();
    for (name, third_trial, keys) in [
        ("code", "echo bad", "output: {names: [good]}"),
        ("routed", "echo bad", "routing: {expect: [good]}"),
        ("guard", "echo bad", "routing: {forbid: [good], overblock_guard: true}"),
        ("judged", "echo bad", "rubric: [It is good.]"),
        ("unmet", "echo bad", "rubric: [It is good., It is short.]"),
        ("mean", "echo bad", "rubric: [It is good.], threshold: 0.9"),
        ("hill", "echo bad", "output: {names: [good]}, capability: true"),
        ("known", "echo bad", "output: {names: [good]}, xfail: it tires"),
        ("excluded", "exit 3", "output: {names: [good]}"),
        ("inconclusive", "exit 3", "output: {names: [good]}, trials: 6"),
    ] {
        let tally = scratch.path(name).display().to_string();
        let script = format!(
            "echo >> '{tally}'; if [ $(wc -l < '{tally}') -lt 3 ]; then echo good; else {third_trial}; fi"
        );
        // In a file, since the scratch folder's name must not decide where a prompt is cut.
        scratch.write(&format!("cases/{name}/play"), script);
        scratch.case(name, format!("stages: [{{agent: {{prompt: 'sh: . ./play', {keys}}}}}]"));
    }
    assert_every_format("evals", &scratch, &["eval", "--agent", "./agent", "-j1", "--sample", "1"]);
}

#[test]
fn retries_can_be_set_and_a_past_run_is_audited_without_an_agent() {
    let scratch = suite(&[]).with_writes();
    let script = format!(
        "echo >> {0}; [ $(wc -l < {0}) = 3 ] && echo good || exit 3",
        scratch.path("tally").display()
    );
    scratch.write("cases/a/play", script);
    scratch
        .case("a", "stages: [{agent: {prompt: 'sh: . ./play', trials: 1, rubric: [It is good.]}}]");
    let eval = |retries: &str| {
        let mut command = scratch.write("tally", "").command(&[
            "eval",
            "--agent",
            "./agent",
            "--retries",
            retries,
        ]);
        (
            Outcome::of(command.env("ANTHROPIC_API_KEY", "dummy-key")).code,
            scratch.read("tally").len(),
        )
    };
    assert_eq!([eval("0"), eval("2")], [(1, 1), (0, 3)]);
    let history = scratch.read("cases/.evals/history.jsonl");
    scratch.gateproof(&["eval", "--audit", "latest"]).exits(0).says(&[
        "a: the agent said",
        "good",
        "met: It is good.",
    ]);
    assert_eq!(scratch.read("cases/.evals/history.jsonl"), history);
}
