//! Known faults of the real tools, each buried in a long file among clean ones.

use serde_json::{Value, json};

use super::installed;
use crate::support::{Outcome, Scratch};

struct Buried<'a> {
    tool: &'a str,
    /// The rest of `gateproof.yaml`.
    settings: &'a str,
    config: (&'a str, &'a str),
    extension: &'a str,
    /// A harmless passage, with `#N` for a number that makes it unique.
    filler: &'a str,
    fault: &'a str,
}

const PYTHON: Buried<'static> = Buried {
    tool: "ruff",
    settings: "",
    config: ("ruff.toml", ""),
    extension: "py",
    filler: "def f#N(x):\n    # Passage #N.\n    if not x in (1, 2):\n        return [x, #N]\n    return None\n\n\n",
    fault: "",
};

impl Buried<'_> {
    /// The sweep finds this fault alone, shrinks it, and saves a case that is green today.
    #[track_caller]
    fn is_found(&self, law: &str, rule: &str) {
        let scratch = self.corpus();
        let path = format!("{}:{}", installed(self.tool), std::env::var("PATH").unwrap());
        let gateproof = |args: &[&str]| Outcome::of(scratch.command(args).env("PATH", &path));
        let with = &format!("config/{}", self.config.0);
        gateproof(&["sweep", "corpus", "--with", with, "--save", "cases", "--json", "out.json"])
            .exits(1);

        let report: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
        let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report:#}") };
        let buried = format!("buried.{}", self.extension);
        assert_eq!(
            json!([fault["law"], fault["files"], report["clean"]]),
            json!([law, [buried], 5])
        );
        assert!(fault["rules"].as_array().unwrap().contains(&json!(rule)), "{fault:#}");
        assert!(fault["shrunk"].as_str().unwrap().lines().count() <= 5, "{fault:#}");
        gateproof(&["run"]).exits(0).says(&["expected-fail"]);
    }

    fn corpus(&self) -> Scratch {
        let target = self.tool.split(' ').next().unwrap();
        let scratch = Scratch::of(&format!("target: {target}\n{}", self.settings));
        let passages = |first: usize| -> String {
            (first..first + 25)
                .map(|number| self.filler.replace("#N", &number.to_string()))
                .collect()
        };
        for index in 0..5 {
            scratch.write(&format!("corpus/clean{index}.{}", self.extension), passages(index));
        }
        let text = [&passages(0), self.fault, &passages(100)].concat();
        scratch.write(&format!("corpus/buried.{}", self.extension), text);
        scratch.write(&format!("config/{}", self.config.0), self.config.1);
        scratch
    }
}

#[test]
#[ignore = "make test-linters"]
fn a_safe_fix_that_makes_a_syntax_error() {
    let config = ("ruff.toml", "lint.select = ['E', 'F', 'Q']");
    Buried { config, fault: "def g():\n    \"\"'one' ' two'\n\n\n", ..PYTHON }
        .is_found("parses", "Q002");
}

#[test]
#[ignore = "make test-linters"]
fn a_fix_that_never_converges() {
    let config = ("ruff.toml", "preview = true\nunsafe-fixes = true\nlint.select = ['E7', 'AIR']");
    let fault = "from airflow.decorators import task\nfrom airflow.sdk import task as other\n\ntask()\n\n\n";
    Buried { config, fault, ..PYTHON }.is_found("converges", "AIR311");
}

#[test]
#[ignore = "make test-linters"]
fn a_fix_that_adds_an_undefined_name() {
    let config = ("ruff.toml", "unsafe-fixes = true\nlint.select = ['E7', 'F821', 'PT']");
    let fault = "class T:\n    def test(self):\n        self.assertRegex(\"a\", \"b\")\n\n\n";
    Buried { settings: "sweep: {adds_none: [F821]}", config, fault, ..PYTHON }
        .is_found("adds_none", "PT009");
}

#[test]
#[ignore = "make test-linters"]
fn a_fix_that_loses_a_comment() {
    let config = ("ruff.toml", "lint.select = ['E7', 'PERF']");
    let fault = "for x in list(\n    # Keep me.\n    (1, 2)\n):\n    print(x)\n\n\n";
    Buried {
        tool: "ruff 0.12.0",
        settings: "sweep: {keeps_comments: true}",
        config,
        fault,
        ..PYTHON
    }
    .is_found("keeps_comments", "PERF101");
}

#[test]
#[ignore = "make test-linters"]
fn a_fix_that_changes_the_rendered_page() {
    let buried = Buried {
        tool: "markdownlint-cli2",
        settings: "tools: [markdown-it]\nsweep: {preserves: [markdown-it]}",
        config: (".markdownlint.json", "{}"),
        extension: "md",
        filler: "## Part #N\n\nSome *plain* text.\n\n+ an item\n\n",
        fault: "A word in *_foo_* marks.\n\n",
    };
    buried.is_found("preserves", "MD049");
}

#[test]
#[ignore = "make test-linters"]
fn a_file_of_nothing_but_an_unused_import_may_be_emptied() {
    let scratch = Scratch::of("target: ruff");
    scratch.write("corpus/a.py", "import os\n").write("corpus/b.py", "x = 1\n");
    let path = format!("{}:{}", installed("ruff"), std::env::var("PATH").unwrap());
    Outcome::of(scratch.command(&["sweep", "corpus"]).env("PATH", path))
        .exits(0)
        .says(&["emptied"]);
}

#[test]
#[ignore = "make test-linters"]
fn a_rule_is_blamed_under_one_name() {
    let scratch = Scratch::of("target: markdownlint-cli2");
    scratch.write("corpus/a.md", "Text\n#Title\n");
    super::with_tool(&scratch, "markdownlint-cli2", &["sweep", "corpus", "--shrink-runs=0"])
        .exits(1)
        .says(&["MD018"])
        .omits("no-missing-space-atx");
}
