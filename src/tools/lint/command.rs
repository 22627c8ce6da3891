//! A hook's command: its script, its quoting and its variables.

use std::path::Path;

use regex::{Regex, regex};

use super::{Linter, Owner, Repair, Rule};
use crate::agents::claude_code::plugin::{Handler, OPTION, Plugin};
use crate::agents::hooks::HandlerKind;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::shell;
use crate::base::shell::{Role, Word};
use crate::base::yaml::Node;
use crate::workspace::is_executable;

const ROOT_NAME: &str = "CLAUDE_PLUGIN_ROOT";
const ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";
const PROJECT: &str = "${CLAUDE_PROJECT_DIR}";
const INTERPRETERS: [&str; 12] = [
    "sh", "bash", "zsh", "python", "python3", "node", "bun", "deno", "ruby", "perl", "source", ".",
];

fn ignores_failure() -> &'static Regex {
    regex!(r"(?:\|\||;)\s*(?:true|:|exit 0)\s*;?\s*$")
}

/// Variables that hooks are often written to read, and that are never set.
fn imagined() -> &'static Regex {
    regex!(
        r"\$\{?(CLAUDE_TOOL_\w+|CLAUDE_FILE_PATHS?|TOOL_(?:INPUT|NAME|OUTPUT)\w*|tool_input[.\w]*)"
    )
}

impl Linter<'_> {
    pub(super) fn command(&mut self, owner: Owner<'_>, handler: &Handler) {
        let Some(span) = handler.node.get("command").map(|command| &command.span) else { return };
        let (whole, commands) = match &handler.kind {
            HandlerKind::Shell(script) => (script.clone(), self.shell_form(handler, script, span)),
            HandlerKind::Exec { program, args } => {
                let words: Vec<_> = [program].into_iter().chain(args).cloned().collect();
                if words.iter().any(|word| word.starts_with(&format!("${ROOT_NAME}"))) {
                    self.report(
                        Rule::HookRootLiteral,
                        span,
                        format!("with `args` there is no shell, so `${ROOT_NAME}` stays as it is"),
                        format!("write `{ROOT}`, with braces"),
                    );
                }
                if program.contains(' ') && !program.starts_with(['/', '$']) {
                    self.report(
                        Rule::HookScriptMissing,
                        span,
                        "with `args`, `command` is the name of one program",
                        "move the other words into `args`",
                    );
                }
                (words.join(" "), vec![words])
            }
            HandlerKind::Remote(_) | HandlerKind::Prompt(_) | HandlerKind::Http(_) => return,
        };
        for found in imagined()
            .captures_iter(&whole)
            .filter(|found| !whole.contains(&format!("{}=", &found[1])))
        {
            self.report(
                Rule::HookVariable,
                span,
                format!("Claude Code does not set `{}`", &found[1]),
                "read the call from the JSON on stdin",
            );
        }
        if let Owner::Plugin(plugin) = owner {
            self.options(plugin, handler, &whole, span);
        }
        let is_optional = ignores_failure().is_match(&whole);
        for words in &commands {
            self.script(owner, words, span, is_optional);
        }
    }

    fn options(&mut self, plugin: &Plugin, handler: &Handler, command: &str, span: &Span) {
        for found in OPTION.captures_iter(command) {
            let (message, help) = if matches!(handler.kind, HandlerKind::Shell(_)) {
                let variable = format!("CLAUDE_PLUGIN_OPTION_{}", found[1].to_uppercase());
                (
                    "a shell command with an option in it is never started".to_owned(),
                    format!("pass it in `args`, or read `${variable}`"),
                )
            } else if plugin.manifest.options().any(|name| name == &found[1]) {
                continue;
            } else {
                let help = "declare it under `userConfig` in the manifest".to_owned();
                (
                    format!(
                        "the plugin has no option `{}`, so the hook is never started",
                        &found[1]
                    ),
                    help,
                )
            };
            self.report(Rule::HookOption, span, message, help);
        }
    }

    /// Checks the quoting, and returns the words of each simple command whose script should exist.
    fn shell_form(&mut self, handler: &Handler, script: &str, span: &Span) -> Vec<Vec<String>> {
        // To PowerShell, a path in quotes is a string and no longer a command.
        let is_posix =
            handler.node.get("shell").and_then(Node::text).is_none_or(|shell| shell == "bash");
        let commands = shell::commands(script).unwrap_or_default();
        for word in commands.iter().flat_map(|command| &command.words) {
            self.quoting(word, script, span, is_posix);
        }
        let programs: Vec<_> =
            commands.iter().filter_map(|command| command.arguments().next()).collect();
        if programs.iter().any(|program| matches!(*program, "[[" | "source")) {
            self.report(
                Rule::HookShell,
                span,
                "this needs bash, and hooks run in /bin/sh",
                "use `[` and `.`, or move it to a script with its own `#!` line",
            );
        }
        // A command that tests for its script, or moves first, knows something that we do not.
        if programs.iter().any(|program| matches!(*program, "[" | "test" | "cd" | "chmod"))
            || commands.iter().any(|command| command.is_condition)
        {
            return Vec::new();
        }
        let with_braces = |word: &str| {
            word.replace(&format!("${ROOT_NAME}"), ROOT).replace("$CLAUDE_PROJECT_DIR", PROJECT)
        };
        commands.iter().map(|command| command.arguments().map(with_braces).collect()).collect()
    }

    fn quoting(&mut self, word: &Word, script: &str, span: &Span, is_posix: bool) {
        for variable in &word.variables {
            if variable.name == ROOT_NAME && !variable.is_quoted && word.role != Role::Assignment {
                let message =
                    "the plugin's root is not quoted, so a space in its path breaks the hook";
                let diagnostic = Diagnostic::at(span, message)
                    .help(format!("write \"{ROOT}/...\" in double quotes"));
                let repair = variable
                    .at
                    .filter(|_| is_posix)
                    .and_then(|at| Repair::quote_variable(span, script, ROOT_NAME, at));
                self.add(Rule::HookRootUnquoted, diagnostic, repair);
            }
        }
        let is_literal = [format!("${ROOT_NAME}"), format!("${{{ROOT_NAME}")]
            .iter()
            .any(|root| word.single_quoted.contains(root));
        // In a script for another shell, single quotes are right.
        if is_literal
            && word.text.starts_with('$')
            && !script.contains("sh -")
            && !script.contains("eval ")
        {
            self.report(
                Rule::HookRootLiteral,
                span,
                "single quotes keep the plugin's root from being expanded",
                "use double quotes",
            );
        }
    }

    fn script(&mut self, owner: Owner<'_>, words: &[String], span: &Span, is_optional: bool) {
        let (variable, folder, whose) = match owner {
            Owner::Plugin(plugin) | Owner::SkillOf(plugin) => {
                (ROOT, plugin.folder.as_path(), "plugin")
            }
            Owner::Project(folder) => (PROJECT, folder, "project"),
        };
        let mut words = words
            .iter()
            .skip_while(|word| word.contains('=') || matches!(word.as_str(), "exec" | "env"));
        let Some(program) = words.next() else { return };
        let is_direct = !INTERPRETERS.contains(&program.rsplit('/').next().unwrap_or(program));
        let Some(script) =
            (if is_direct { Some(program) } else { words.find(|word| !word.starts_with('-')) })
        else {
            return;
        };
        let in_project = Some(script.as_str()).filter(|path| {
            variable == PROJECT && path.trim_start_matches("./").starts_with(".claude/")
        });
        match script.strip_prefix(variable).or(in_project).map(|rest| rest.trim_start_matches('/'))
        {
            Some(rest) if rest.contains(['$', '*', '?', '`']) => {}
            Some(rest) => {
                let path = folder.join(rest);
                // Node finds a module without its ending, and a script for `sh -c` is more than a path.
                if !path.exists()
                    && !path.with_extension("js").exists()
                    && (is_direct || !rest.contains(' '))
                {
                    self.report(
                        if is_optional {
                            Rule::HookScriptOptional
                        } else {
                            Rule::HookScriptMissing
                        },
                        span,
                        format!("the {whose} has no `{rest}`"),
                        "correct the path, or add the script",
                    );
                } else if is_direct && path.is_file() && !is_executable(&path) {
                    let diagnostic = Diagnostic::at(span, format!("`{rest}` is not executable"))
                        .help("run `chmod +x` on it, and commit the mode");
                    self.add(
                        Rule::HookScriptMode,
                        diagnostic,
                        folder
                            .canonicalize()
                            .ok()
                            .and_then(|root| Repair::make_executable(path, &root)),
                    );
                }
            }
            None if variable == ROOT
                && Path::new(script).is_relative()
                && (!is_direct || script.contains('/'))
                && folder.join(script).is_file() =>
            {
                let help = format!("write \"{ROOT}/{}\"", script.trim_start_matches("./"));
                self.report(
                    Rule::HookScriptRelative,
                    span,
                    format!("`{script}` is looked for in the user's project, not in the plugin"),
                    help,
                );
            }
            None => {}
        }
    }
}
