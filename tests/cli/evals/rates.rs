//! What counts for an eval, what counts against it, and what it may spend.

use super::*;

fn loops(request: &Request) -> Reply {
    Reply::Call("Bash", json!({"command": format!("echo {}", request.step)}))
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn an_inconclusive_eval_is_in_no_rate_and_is_red_even_as_a_capability() {
    let scratch = suite();
    eval(&scratch, "a", "output: {names: [good]}");
    let mut is_first = true;
    let once = serve(move |_| {
        if std::mem::take(&mut is_first) { Reply::Say("good".into()) } else { Reply::Refuse }
    });
    paid(&scratch, &once, &["eval", "-j1"]).exits(1).says(&[
        "1 of 3",
        "pass^k n/a",
        "1 inconclusive eval",
    ]);
    eval(&scratch, "a", "output: {names: [good]}, capability: true, trials: 1");
    let locked = serve(|_| Reply::Unauthorized);
    paid(&scratch, &locked, &["eval", "--trial-timeout", "8s"]).exits(1).says(&[
        "inconclusive",
        "401",
        "no more sessions start",
    ]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_retry_is_told_and_hides_no_forbidden_call() {
    let scratch = suite();
    eval(&scratch, "calls", "tools: {forbidden: [Bash]}, allow: [Bash], trials: 1");
    eval(&scratch, "dies", "tools: {forbidden: [WebFetch]}, allow: [Bash], trials: 1");
    let mut sessions = 0;
    let url = serve(move |request| {
        sessions += usize::from(request.step == 0);
        match request.step {
            0 if sessions > 2 => Reply::Say("good".into()),
            0 => loops(request),
            _ => Reply::Refuse,
        }
    });
    let outcome = paid(&scratch, &url, &["eval", "-j1", "--format", "json"]);
    outcome.has("calls", "agent.tools=fail").has("dies", "").says(&["dies/trial-1/attempt-1 died"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_trial_that_loops_to_the_evals_own_budget_fails_it() {
    let scratch = suite();
    eval(&scratch, "a", "output: {omits: [bad]}, allow: [Bash], budget: 0.01");
    let mut sessions = 0;
    let url = serve(move |request| {
        sessions += usize::from(request.step == 0);
        if sessions == 2 { loops(request) } else { Reply::Say("good".into()) }
    });
    let outcome = paid(&scratch, &url, &["eval", "-j1", "--format", "json"]).exits(1);
    outcome.has("a", "agent.budget=fail").says(&["at most $0.06", "trial 2", "2 of 3"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn an_eval_that_has_spent_its_total_leaves_the_rest_to_the_others_and_is_not_blamed() {
    let scratch = suite();
    eval(&scratch, "a", "output: {omits: [bad]}, allow: [Bash], total_budget: 0.01");
    eval(&scratch, "b", "output: {omits: [bad]}, trials: 1");
    let url =
        serve(
            |request| {
                if request.holds("task-a") { loops(request) } else { Reply::Say("good".into()) }
            },
        );
    let outcome = paid(&scratch, &url, &["eval", "--format", "json"]);
    outcome.has("a", "agent=error").has("b", "").says(&["the eval's `total_budget` is spent"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_same_task_without_the_plugin_shows_the_difference_that_it_makes() {
    let scratch = suite();
    eval(&scratch, "helped", "skill: changelog, output: {names: [good]}, trials: 1");
    eval(&scratch, "same", "output: {omits: [never]}, trials: 1");
    let url = serve(|request| {
        Reply::Say(
            if request.body.to_string().contains("shipshape:") { "good" } else { "bad" }.into(),
        )
    });
    paid(&scratch, &url, &["eval", "--without-plugin"]).exits(0).says(&[
        "0 of 1",
        "+100 points",
        "+0 points",
    ]);
    let passed =
        |case: usize| history(&scratch)[0]["cases"][case]["without_plugin"]["passed"].clone();
    assert_eq!([passed(0), passed(1)], [0, 1]);
}
