//! Sessions, replays and evals, with a script standing in for the agent's CLI.

use super::{assert_every_format, suite};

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
