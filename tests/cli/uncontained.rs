//! What still protects the user on a system that cannot contain commands.

use crate::support::{Scratch, check, hook, plugin_with, quoted};

#[test]
fn a_system_that_cannot_contain_says_so_once_and_claims_nothing() {
    let scratch = Scratch::new().uncontained();
    let outcome = scratch
        .case("a", check("", "failing: 1"))
        .case("b", hook("true", "blocks: false"))
        .run()
        .exits(0);
    assert_eq!(outcome.text.matches("not contained").count(), 1, "{}", outcome.text);
    assert!(outcome.json["uncontained"].is_string() && !outcome.stdout.contains("\"contained\""));
    scratch.case("a", check("", "failing: 1, contained: true")).run().has("a", "check=error");
}

#[test]
fn a_change_behind_a_link_is_red_and_git_is_not_linked() {
    let scratch = Scratch::of("plugin: ../plugin").uncontained();
    scratch.write("precious/file", "kept").write("precious/folder/inner", "kept");
    scratch.write("plugin/.git/HEAD", "").write(".git/HEAD", "");
    plugin_with(
        &scratch,
        "plugin",
        "cd \"$CLAUDE_PLUGIN_ROOT\"; cat ../precious/file >/dev/null; eval \"$DEED\"",
    );
    let stops = |deed: &str| {
        format!("env: {{DEED: {}}}\nstages: [{{hook: {{blocks: false}}}}]", quoted(deed))
    };
    scratch.case("a", stops("[ ! -e .git ] && [ ! -e ../.git ]")).run().exits(0);
    scratch
        .case("a", stops("echo x >> ../precious/folder/inner"))
        .run()
        .exits(1)
        .says(&["folder/inner changed"]);
}

#[test]
fn init_shows_the_hooks_and_runs_none_without_a_yes() {
    let scratch = Scratch::empty().uncontained();
    plugin_with(&scratch, "deep/er/plugin", &format!("touch {}", scratch.path("ran").display()));
    scratch
        .gateproof(&["init", "--plugin", "deep/er/plugin"])
        .exits(2)
        .says(&["  Stop: touch ", "--yes"]);
    assert!(!scratch.path("ran").exists() && !scratch.path("cases").exists());
    scratch.gateproof(&["init", "--plugin", "deep/er/plugin", "--yes"]).exits(0);
    assert!(scratch.path("ran").exists());
}
