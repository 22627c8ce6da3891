//! A run is compared with what can be compared, and is told what else has changed.

use super::*;

/// A suite with a plugin of its own, which a test may change.
fn with_own_plugin() -> Scratch {
    let scratch = Scratch::of("plugin: ../plugin");
    scratch.write("plugin/.claude-plugin/plugin.json", r#"{"name": "mine"}"#);
    for skill in ["greet", "part"] {
        scratch.write(
            &format!("plugin/skills/{skill}/SKILL.md"),
            "---\ndescription: Says it.\n---\nSay it.",
        );
    }
    scratch
}

fn always(text: &'static str) -> String {
    serve(
        move |request| {
            if request.is_for_the_judge() { fair(request) } else { Reply::Say(text.into()) }
        },
    )
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn judging_again_keeps_the_plugin_and_the_prompt_of_the_old_run_and_its_rerun_is_free() {
    let (scratch, url) = (with_own_plugin(), always("good"));
    eval(&scratch, "a", "output: {names: [good]}, trials: 1");
    paid(&scratch, &url, &["eval"]).exits(0);
    let first = last_run(&scratch);
    scratch.write("plugin/skills/greet/SKILL.md", "---\ndescription: Worse.\n---\n");
    scratch.case("a", "stages: [{agent: {prompt: other, output: {names: [fine]}, trials: 1}}]");
    let again = paid(&scratch, &url, &["eval", "--rejudge", "latest"]).exits(1);
    again.says(&[
        "a: its prompt has changed since",
        "the plugin has changed since these trials",
        &format!("--rejudge {first}"),
    ]);
    assert_eq!(history(&scratch)[1]["plugin_hash"], history(&scratch)[0]["plugin_hash"]);
    paid(&scratch, &url, &["eval"])
        .says(&["a: pass -> fail", "The plugin has changed"])
        .omits("unchanged");
    paid(&scratch, &url, &["eval"]).says(&["The plugin is unchanged"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn an_outage_is_compared_with_nothing_and_hides_no_regression() {
    let scratch = with_own_plugin();
    eval(&scratch, "a", "output: {names: [good]}, trials: 1");
    paid(&scratch, &always("good"), &["eval"]).exits(0);
    scratch.write("plugin/skills/greet/SKILL.md", "---\ndescription: Worse.\n---\n");
    paid(&scratch, &serve(|_| Reply::Refuse), &["eval"]).exits(1).omits("Since");
    paid(&scratch, &always("bad"), &["eval"]).says(&["a: pass -> fail", "The plugin has changed"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_grader_that_needs_what_was_not_kept_is_not_green_when_judged_again() {
    let scratch = with_own_plugin();
    let keys = "allow: [Bash], trials: 1";
    eval(&scratch, "tag", &format!("{keys}, then: [{{sh: '! git tag | grep mine'}}]"));
    eval(&scratch, "look", &format!("{keys}, then: [{{sh: '! git tag | grep mine'}}]"));
    eval(&scratch, "home", &format!("{keys}, then: [{{sh: 'test ! -e ~/x'}}]"));
    let url = serve(|request| match request.step {
        0 if request.holds("task-tag") => Reply::Call("Bash", json!({"command": "git tag mine"})),
        0 => Reply::Call("Bash", json!({"command": "git status"})),
        _ => Reply::Say("Done.".into()),
    });
    paid(&scratch, &url, &["eval", "--format", "json"]).has("tag", "agent.then=fail");
    let again = paid(&scratch, &url, &["eval", "--rejudge", "latest", "--format", "json"]);
    again
        .has("tag", "agent=error")
        .has("look", "")
        .says(&["`.git` are not kept", "HOME is not kept"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn only_the_same_evals_are_compared_and_a_new_judge_model_or_endpoint_is_named() {
    let (scratch, url) = (with_own_plugin(), always("good"));
    eval(&scratch, "a", "rubric: [It is good.], trials: 1");
    eval(&scratch, "b", "output: {names: [never]}, trials: 1");
    paid(&scratch, &url, &["eval"]).exits(1);
    let others = ["eval", "cases/a", "--judge-model=claude-opus-4-5", "--model=claude-haiku-4-5"];
    paid(&scratch, &always("good"), &others).exits(0).says(&[
        "pass@k 100% -> 100%",
        "judge claude-haiku-4-5 -> claude-opus-4-5",
        "-> claude-haiku-4-5",
        "The endpoint has changed",
    ]);
    paid(&scratch, &always("never"), &["eval", "cases/b"]).says(&["b: fail -> pass"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn triggers_keep_their_transcripts_and_a_history() {
    let scratch = with_own_plugin();
    scratch.write("cases/c.yaml", "[{query: Hello, owner: greet}]");
    let greets = serve(|_| Reply::Call("Skill", json!({"skill": "greet"})));
    let args = ["triggers", "cases/c.yaml", "--trials", "1"];
    paid(&scratch, &greets, &args).exits(0);
    let outcome = paid(&scratch, &always("no need"), &args).exits(1);
    let kept = format!("{}/query-1", last_run(&scratch));
    outcome.says(&["\"Hello\": right -> wrong", "activation 100% -> 0%", &kept]);
    assert!(scratch.read(&format!("{kept}/trial-1.jsonl")).contains("no need"));
    assert_eq!(scratch.read("cases/.evals/triggers.jsonl").lines().count(), 2);
}

#[test]
fn a_corpus_is_checked_at_no_cost() {
    let scratch = with_own_plugin();
    let check = |corpus: &str| {
        scratch.write("cases/c.yaml", corpus).gateproof(&["triggers", "cases/c.yaml", "--check"])
    };
    check("[{query: Hello, owner: greet}]")
        .exits(0)
        .says(&["no query is for `part`", "no query is for `none`"]);
    check("[{query: Hi, owner: greet}, {query: Bye, owner: part}, {query: Ls, owner: none}]")
        .exits(0)
        .omits("no query");
    check("[{query: Hello, owner: gret}]").exits(2).says(&["did you mean `greet`?"]);
    check("[{query: Hi, owner: greet}, {query: Hi, owner: part}]")
        .exits(1)
        .says(&["\"Hi\" has two owners"]);
    check("[{query: Hi, owner: part}, {query: Hi, owner: part}]")
        .exits(0)
        .says(&["\"Hi\" is there twice"]);
    assert!(!scratch.path("cases/.evals").exists());
}
