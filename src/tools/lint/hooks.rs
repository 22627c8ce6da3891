//! A hook's keys, matcher, `if` and timeout.

use std::time::Duration;

use super::{Linter, Owner, Repair, Rule};
use crate::agents::claude_code::events;
use crate::agents::claude_code::plugin::{Condition, Dead, Handler, Matcher, Plugin};
use crate::agents::hooks::Event;
use crate::base::diagnostic::{Diagnostic, Span, Spanned, is_near_miss, suggestion};
use crate::base::yaml::Node;

const GROUP_KEYS: [&str; 2] = ["matcher", "hooks"];
/// Keys that Claude Code does not have, and whose author expects an effect.
const IMAGINED_KEYS: [&str; 5] = ["env", "cwd", "condition", "timeout_ms", "timeoutMs"];

/// Past the default of ten minutes, a round number is more likely to be milliseconds.
const SUSPICIOUS_TIMEOUT: Duration = Duration::from_secs(1000);

impl Linter<'_> {
    pub(super) fn handler(&mut self, owner: Owner<'_>, handler: &Handler) {
        let own_keys: Vec<_> = handler.known_keys().collect();
        self.keys(&handler.group, &GROUP_KEYS, (&own_keys, "move it into the handler"));
        self.keys(&handler.node, &own_keys, (&GROUP_KEYS, "move it out to the group"));
        if let Some(why) = handler.why_ignored() {
            self.report(Rule::HookType, &handler.node.span, why, "use a `command` handler");
        }
        let on_failure = handler
            .node
            .get("onFailure")
            .filter(|_| handler.is_async && handler.blocks_on_failure());
        if let Some(written) = on_failure {
            let message = "nothing waits for an `async` hook, so its failure blocks nothing";
            self.report(Rule::HookKey, &written.span, message, "remove `async`");
        }
        self.command(owner, handler);
        if let Owner::Plugin(plugin) | Owner::SkillOf(plugin) = owner {
            self.own_servers(plugin, handler);
        }
        if let Some(matcher) = &handler.matcher {
            self.matcher(handler.event, matcher);
        }
        if let Some(condition) = &handler.condition {
            self.condition(handler, condition);
        }
        if let Some((timeout, written)) = handler
            .timeout
            .filter(|timeout| *timeout >= SUSPICIOUS_TIMEOUT)
            .zip(handler.node.get("timeout"))
        {
            let help = format!(
                "timeouts are in seconds: write {} if milliseconds were meant",
                timeout.as_secs_f64() / 1000.0
            );
            self.report(
                Rule::HookTimeout,
                &written.span,
                format!("the timeout is {} minutes", timeout.as_secs() / 60),
                help,
            );
        }
    }

    /// Only a warning, since a user may have a server of the same name.
    fn own_servers(&mut self, plugin: &Plugin, handler: &Handler) {
        let spans = [
            handler.matcher.as_ref().map(|matcher| &matcher.span),
            handler.condition.as_ref().map(|condition| &condition.span),
        ];
        for span in spans.into_iter().flatten().filter(|span| span.text().contains("mcp__")) {
            for (own, real) in plugin.mcp_servers() {
                if span.text().contains(&format!("mcp__{own}__"))
                    && !span.text().contains("plugin_")
                {
                    let message =
                        format!("this never matches the tools of the plugin's own server `{own}`");
                    self.report(
                        Rule::HookMatcherIdle,
                        span,
                        message,
                        format!("their names start with `mcp__{real}__`"),
                    );
                }
            }
        }
    }

    /// Any other key is a note, or is for another agent, and does no harm.
    fn keys(&mut self, map: &Node, known: &[&str], (elsewhere, move_it): (&[&str], &str)) {
        let entries = map.entries().unwrap_or_default().iter();
        for (key, value) in entries.filter(|(key, _)| !known.contains(&key.as_str())) {
            let switches_off = matches!(
                (key.as_str(), value.boolean()),
                ("enabled", Some(false)) | ("disabled", Some(true))
            );
            let is_misspelt =
                known.iter().any(|proper| is_near_miss(key, proper) && map.get(proper).is_none());
            let help = if elsewhere.contains(&key.as_str()) && key.as_str() != "type" {
                move_it.to_owned()
            } else if is_misspelt {
                suggestion(key, known.iter().copied())
            } else if switches_off || IMAGINED_KEYS.contains(&key.as_str()) {
                "Claude Code has no such setting: remove it".to_owned()
            } else {
                continue;
            };
            self.report(
                Rule::HookKey,
                &key.span,
                format!("unknown key `{}` is ignored", key.value),
                help,
            );
        }
    }

    fn matcher(&mut self, event: Event, matcher: &Spanned<Matcher>) {
        let (known, dead) = (events::matched_names(event), matcher.dead_parts(event));
        if !dead.is_empty() {
            for part in dead {
                self.dead_part(&matcher.span, &part);
            }
            return;
        }
        let (rule, message, help) = match &matcher.value {
            Matcher::Everything => return,
            Matcher::Pattern(text, _) if text == ".*" => return,
            _ if events::matched_field(event).is_none() => (
                Rule::HookMatcherIdle,
                format!("{event} ignores matchers, so the hook always runs"),
                "remove the matcher".to_owned(),
            ),
            Matcher::Names(names) if !known.is_empty() => {
                return self.names(matcher, names, &known);
            }
            Matcher::Pattern(..) if known.iter().any(|name| matcher.matches(name) != Ok(false)) => {
                return;
            }
            Matcher::Pattern(text, _)
                if !known.is_empty() && !text.contains("__") && !text.contains("mcp") =>
            {
                (
                    Rule::HookMatcherIdle,
                    "the matcher matches no name that gateproof knows".to_owned(),
                    suggestion(text, known.iter().copied()),
                )
            }
            _ => return,
        };
        self.report(rule, &matcher.span, message, help);
    }

    fn dead_part(&mut self, span: &Span, dead: &Dead<'_>) {
        let (help, repair) = match dead {
            Dead::Case { name, proper } => {
                (format!("write `{proper}`"), Repair::replace_word(span, name, proper))
            }
            Dead::Server(name) => {
                (format!("write `{}__.*` for all its tools", name.trim_end_matches('_')), None)
            }
            Dead::Spaced(_) => ("put `|` between names".to_owned(), None),
            Dead::PermissionRule => ("move the rule to the handler's `if`".to_owned(), None),
            Dead::Invalid => ("write `.*` for \"anything\", and escape brackets".to_owned(), None),
            Dead::Expression => ("write the name alone, such as \"Bash\"".to_owned(), None),
        };
        self.add(Rule::HookMatcher, Diagnostic::at(span, dead.to_string()).help(help), repair);
    }

    fn names(&mut self, matcher: &Spanned<Matcher>, names: &[String], known: &[&str]) {
        let is_live = |name: &String| {
            (known.contains(&name.as_str()) && name != "MultiEdit") || name.starts_with("mcp__")
        };
        if names.iter().any(is_live) {
            return;
        }
        for name in names {
            self.report(
                Rule::HookMatcherIdle,
                &matcher.span,
                format!("`{name}` matches nothing that gateproof knows"),
                suggestion(name, known.iter().copied().filter(|other| other != name)),
            );
        }
    }

    fn condition(&mut self, handler: &Handler, condition: &Spanned<Condition>) {
        let is_excluded = |tool: &&str| {
            !tool.starts_with("mcp__")
                && handler
                    .matcher
                    .as_ref()
                    .is_some_and(|matcher| matcher.matches(tool) == Ok(false))
        };
        let help = match (&condition.value, condition.tool().filter(is_excluded)) {
            (Condition::Always, _) => return,
            _ if !handler.event.has_tool() => {
                format!("{} has no tool call: remove the `if`", handler.event)
            }
            (Condition::Never(why), _) => (*why).to_owned(),
            (_, Some(tool)) => format!("the group's matcher keeps `{tool}` out: add it there"),
            _ => return,
        };
        self.report(
            Rule::HookIf,
            &condition.span,
            "this `if` can never hold, so the hook never runs",
            help,
        );
    }
}
