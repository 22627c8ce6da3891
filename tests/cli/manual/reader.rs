//! Follows a page of the manual as a reader would, and compares what it prints with what the page shows.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use regex::Regex;

use super::{examples, text_of};
use crate::support::{Outcome, PROGRAM, Scratch};

/// Someone in an empty folder, with gateproof on their PATH.
pub struct Reader {
    scratch: Scratch,
    variables: Vec<(&'static str, String)>,
}

impl Reader {
    pub fn new() -> Self {
        let scratch = Scratch::empty();
        for folder in ["work", "bin"] {
            fs::create_dir(scratch.path(folder)).unwrap();
        }
        Self { scratch, variables: Vec::new() }.with(PROGRAM)
    }

    /// Puts `program` on the PATH too.
    pub fn with(self, program: &str) -> Self {
        let link = self.scratch.path("bin").join(Path::new(program).file_name().unwrap());
        std::os::unix::fs::symlink(program, link).unwrap();
        self
    }

    pub fn with_node(self) -> Self {
        let found = Outcome::of(Command::new("sh").args(["-c", "command -v node"]));
        assert_eq!(found.code, 0, "this test needs node on the PATH");
        self.with(found.stdout.trim())
    }

    pub fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.to_owned()));
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.scratch.path("work").join(relative)
    }

    pub fn runs(&self, line: &str) -> Outcome {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(self.path("")).env_clear();
        command.env("PATH", format!("{}:/usr/bin:/bin", self.scratch.path("bin").display()));
        command.env("XDG_CACHE_HOME", self.scratch.path("cache"));
        Outcome::of(command.envs(self.variables.clone()))
    }

    /// Saves each file that the page names, and runs each `$` line. A line `...` stands for any lines.
    /// If the page goes on in the folder from another, that one is followed first.
    pub fn follows(&self, page: &str) {
        let earlier = Regex::new(r"folder from\s+\[[^]]+\]\(([\w-]+)\.md\)").unwrap();
        if let Some(found) = earlier.captures(&text_of(page)) {
            self.follows(&found[1]);
        }
        let time = Regex::new(r"\d+\.\d\ds\b|\$\d+\.\d+").unwrap();
        for example in examples(page) {
            if let Some(file) = example.file {
                self.scratch.write(&format!("work/{file}"), example.body);
                continue;
            }
            for step in format!("\n{}", example.body).split("\n$ ").skip(1) {
                let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                let outcome = self.runs(line);
                assert!(outcome.code < 2, "{page}: {line}\n{}", outcome.text);
                let [printed, shown] =
                    [&outcome.stdout, shown].map(|text| time.replace_all(text.trim_end(), "N"));
                assert!(fits(&printed, &shown), "{page}: {line}\n{}", outcome.text);
            }
        }
    }
}

fn fits(printed: &str, shown: &str) -> bool {
    let line =
        |line| if line == "..." { r"(?:.*\n)*".to_owned() } else { regex::escape(line) + r"\n" };
    let pattern: String = shown.split('\n').map(line).collect();
    Regex::new(&format!(r"\A{pattern}\z")).unwrap().is_match(&format!("{printed}\n"))
}

#[test]
fn only_an_ellipsis_lets_output_differ() {
    assert!(fits("a\nb\nc", "a\n...\nc") && fits("", ""));
    assert!(!fits("a\nb\nc", "a\nc") && !fits("a\nb", "...\na") && !fits("a", ""));
}
