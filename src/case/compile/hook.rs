//! The `hook` block.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Compiler;
use super::assertions::Assertions;
use crate::agents::hooks::{Event, Firing, Permission};
use crate::agents::{AgentKind, claude_code};
use crate::base::diagnostic::{Span, Spanned, suggestion};
use crate::base::yaml;
use crate::base::yaml::{Entries, Json, Timeout};
use crate::case::spec::hook as spec;
use crate::checks::laws::max_cpu;
use crate::checks::{Action, Block, Channel, Claim, Key, MayChange, Surface};
use crate::workspace::TreePath;

impl Compiler<'_> {
    pub(super) fn hook(&mut self, spec: &Spanned<spec::Hook>) -> Option<Block> {
        if spec.skill.is_none() && spec.subagent.is_none() {
            self.require_hooks(&spec.span);
        }
        let firing = self.event(spec).map(|event| self.firing(event, spec));
        let mut all = self.assertions(Surface::Hook, &spec.span);
        self.add_decision(&mut all, spec);
        self.add_text(&mut all, Key("context"), Channel::Added, spec.context.as_ref());
        self.add_text(&mut all, Key("user"), Channel::User, spec.user.as_ref());
        if let Some(input) = &spec.updated_input {
            all.add(
                Key("updated_input"),
                &input.span,
                Claim::UpdatedInput(self.object(input).into()),
            );
        }
        self.add_effects(&mut all, spec.changes.as_ref(), spec.converges.as_ref(), &spec.calls);
        if let Some(log) = &spec.log {
            self.add_log(&mut all, log);
        }
        self.add_max_cpu(&mut all, spec.max_cpu.as_ref());
        self.add_laws(&mut all, &spec.laws, &MayChange::default());
        self.add_doubts(&mut all, &spec.doubts);
        let subject = firing.as_ref().map(|firing| match (&firing.call, &firing.edit) {
            (Some(call), _) => format!("{} {}", firing.event, call.tool),
            (_, Some(edit)) if firing.event.has_tool() => format!("{} {}", firing.event, edit.path),
            _ => firing.event.to_string(),
        });
        self.block(
            firing.map(|firing| Action::Hook(Box::new(firing))),
            subject.unwrap_or_default(),
            all,
            spec.xfail.as_ref(),
            "add `blocks`",
        )
    }

    pub(super) fn add_max_cpu(&self, to: &mut Assertions, written: Option<&Spanned<Timeout>>) {
        let claim = |limit| Claim::Law(Arc::new(max_cpu::MaxCpu(limit)));
        match (written, self.suite.max_cpu) {
            (Some(written), _) => to.add_apart(max_cpu::KEY, &written.span, claim(written.0)),
            (None, Some(limit)) => to.add_implied(max_cpu::KEY, claim(limit)),
            (None, None) => {}
        }
    }

    fn require_hooks(&mut self, span: &Span) {
        let is_seeded =
            |text: &&str| TreePath::parse(text).is_ok_and(|path| self.setup.has_at_or_below(&path));
        let in_profile = self.suite.installation.events.is_some();
        if !(self.suite.plugin.is_some()
            || in_profile
            || self.has_acted
            || AgentKind::all().flat_map(|agent| agent.about().config_places).any(is_seeded))
        {
            let help = "in gateproof.yaml, name a `plugin`, or with `hooks_from` your project; or give the case a .claude/settings.json of its own";
            self.error(span, "there are no hooks to fire", help);
        }
    }

    fn event(&mut self, spec: &spec::Hook) -> Option<Event> {
        let Some(name) = &spec.event else { return Some(Event::Stop) };
        match name.as_str() {
            "stop" => Some(Event::Stop),
            "edit" if spec.edit.is_none() => {
                self.error(
                    name,
                    "`event: edit` needs an `edit`",
                    "write `edit: {path: ..., content: ...}`",
                );
                None
            }
            "edit" => Some(Event::PostToolUse),
            other => {
                let events = Vec::from_iter(claude_code::events::all());
                let found = events.iter().copied().find(|event| event.name() == other);
                if found.is_none() {
                    let known =
                        ["stop", "edit"].into_iter().chain(events.into_iter().map(Event::name));
                    self.problems.unknown("event", name, other, known);
                }
                found
            }
        }
    }

    fn firing(&mut self, event: Event, spec: &Spanned<spec::Hook>) -> Firing {
        let payload = spec.payload.as_ref().map(|payload| self.object(payload)).unwrap_or_default();
        let takes_call = event.has_tool() && spec.edit.is_none();
        let span_of = |written: &Option<Spanned<Entries<Json>>>| {
            written.as_ref().map(|written| written.span.clone())
        };
        let misplaced = [
            (
                "tool",
                spec.tool.as_ref().map(|tool| tool.span.clone()),
                takes_call || (event == Event::POST_TOOL_BATCH && spec.edit.is_none()),
                "it goes with a tool event such as PreToolUse, in place of `edit`",
            ),
            ("input", span_of(&spec.input), spec.tool.is_some(), "it goes with `tool`"),
            (
                "argument",
                spec.argument.as_ref().map(|text| text.span.clone()),
                spec.tool.is_some(),
                "it goes with `tool`",
            ),
            (
                "prompt",
                spec.prompt.as_ref().map(|prompt| prompt.span.clone()),
                event.has_prompt(),
                "it goes with `event: UserPromptSubmit`",
            ),
            (
                "subagent",
                spec.subagent.as_ref().map(|name| name.span.clone()),
                event.has_tool()
                    || [Event::SubagentStop, Event::SUBAGENT_START, Event::POST_TOOL_BATCH]
                        .contains(&event),
                "it goes with a tool event, or with SubagentStop, which is what a subagent's Stop hooks run on",
            ),
            (
                "outside",
                spec.outside
                    .as_ref()
                    .filter(|outside| outside.value)
                    .map(|outside| outside.span.clone()),
                spec.edit.is_some(),
                "it goes with `edit`",
            ),
            (
                "permission",
                spec.permission.as_ref().map(|permission| permission.span.clone()),
                event.is_guard(),
                "it goes with `event: PreToolUse`",
            ),
            (
                "updated_input",
                span_of(&spec.updated_input),
                event.is_guard(),
                "it goes with `event: PreToolUse`",
            ),
        ];
        for (key, span, _, help) in misplaced.into_iter().filter(|(_, _, fits, _)| !fits) {
            if let Some(span) = &span {
                self.error(span, format!("`{key}` would be ignored here"), help);
            }
        }
        self.refuse_hidden_keys(spec, &payload);
        if takes_call && spec.tool.is_none() && !payload.contains_key("tool_name") {
            self.lacking(
                spec,
                format!("{event} needs a tool call"),
                "write `tool` and `input`, or an `edit`",
            );
        }
        Firing {
            event,
            edit: spec.edit.as_ref().and_then(|edit| self.edit(edit)),
            outside: spec.outside.as_ref().is_some_and(|outside| outside.value),
            call: spec
                .tool
                .as_ref()
                .map(|tool| self.call(tool, spec.argument.as_ref(), spec.input.as_ref())),
            prompt: spec.prompt.as_ref().map(|prompt| prompt.value.clone()),
            payload,

            cwd: spec.cwd.as_ref().and_then(|cwd| self.path(cwd)).unwrap_or_default(),
            transcript: spec.transcript.as_ref().map(|text| text.value.clone()),
            conversation: self.conversation(spec),
            skill: spec.skill.as_ref().map(|name| name.value.clone()),
            subagent: spec.subagent.as_ref().map(|name| name.value.clone()),
            user_config: self.user_config(spec),
            verdict: spec.verdict.as_ref().map(super::scene::verdict),
            response: spec.response.as_ref().map(|response| self.response(response)),
        }
    }

    /// `payload` is laid over all else, so a key whose field it sets would never reach the hook.
    fn refuse_hidden_keys(&mut self, spec: &spec::Hook, payload: &Map<String, Value>) {
        let Some(written) = &spec.payload else { return };
        let mut given = spec
            .tool
            .as_ref()
            .zip(spec.argument.as_ref())
            .and_then(|(tool, argument)| claude_code::input_for(tool, argument))
            .unwrap_or_default();
        given.retain(|_, value| value.as_str() == spec.argument.as_ref().map(|text| text.as_str()));
        given.extend(spec.input.iter().flat_map(|input| self.object(input)));
        let hides_input = payload.get("tool_input").is_some_and(|input| {
            !given.is_empty()
                && input
                    .as_object()
                    .is_none_or(|input| input.keys().any(|key| given.contains_key(key)))
        });
        let sets = |field| payload.contains_key(field);
        let hidden = [
            ("tool", spec.tool.is_some() && sets("tool_name")),
            ("input", hides_input),
            ("prompt", spec.prompt.is_some() && sets("prompt")),
            ("transcript", spec.transcript.is_some() && sets("transcript_path")),
            ("conversation", spec.conversation.is_some() && sets("transcript_path")),
        ];
        for (key, _) in hidden.into_iter().filter(|(_, is_hidden)| *is_hidden) {
            self.error(
                written,
                format!("`payload` hides `{key}` from the hook"),
                "write the value in one of the two",
            );
        }
    }

    fn add_decision(&mut self, to: &mut Assertions, spec: &spec::Hook) {
        let permission = spec.permission.as_ref().and_then(|ruling| ruling.permission());
        let by_default = spec.blocks.is_none() && permission.is_none() && spec.halts.is_none();
        if by_default {
            to.add_default(Key("blocks"), Claim::Blocks(false));
        }
        to.add_written(Key("blocks"), spec.blocks.as_ref(), Claim::Blocks);
        to.add_written(Key("permission"), spec.permission.as_ref(), |ruling| {
            Claim::Permission(ruling.permission())
        });
        to.add_written(Key("halts"), spec.halts.as_ref(), Claim::Halts);
        let lets_go = by_default
            || spec.blocks.as_ref().is_some_and(|blocks| !blocks.value)
            || permission == Some(Permission::Allow);
        for (key, test) in self.names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref())
        {
            if lets_go {
                let help = "write `blocks: true`; text that is added without a block is asserted under `context`";
                self.error(
                    &test,
                    format!(
                        "`{key}` reads the reason of a block, and the hook is not expected to block"
                    ),
                    help,
                );
            }
            to.add(key, &test.span, Claim::Text(Channel::Reason, test.value));
        }
    }

    fn add_log(&mut self, to: &mut Assertions, spec: &Spanned<Entries<usize>>) {
        let Some(log) = self.require("log", &spec.span, |profile| profile.log.as_ref()) else {
            return;
        };
        let known = || log.values.keys().map(String::as_str);
        if spec.is_empty() {
            self.lacking(spec, "nothing is asserted of the log", suggestion("", known()));
        }
        for (name, expected) in spec.iter() {
            if !log.values.contains_key(name.as_str()) {
                self.problems.unknown("key", name, name, known());
            }
            to.add_apart(Key("log"), &name.span, Claim::Log(name.value.clone(), *expected));
        }
    }
}

impl Compiler<'_> {
    /// Where the agent sends true or false, `yes` and `no` mean them, as they do in the rest of a case.
    pub(super) fn object(&self, entries: &Entries<Json>) -> Map<String, Value> {
        let mut object: Map<_, _> =
            entries.iter().map(|(key, value)| (key.value.clone(), value.0.clone())).collect();
        self.read_flags(&mut object);
        object
    }

    fn read_flags(&self, object: &mut Map<String, Value>) {
        for (key, value) in object {
            match value {
                // A `true` that is still text was put in quotes on purpose.
                Value::String(text)
                    if claude_code::KNOWN.flags.contains(&key.as_str())
                        && text.to_lowercase().parse::<bool>().is_err() =>
                {
                    if let Some(flag) = yaml::flag(text) {
                        *value = flag.into();
                    }
                }
                Value::Object(inner) => self.read_flags(inner),
                Value::Array(items) => {
                    for inner in items.iter_mut().filter_map(Value::as_object_mut) {
                        self.read_flags(inner);
                    }
                }
                _ => {}
            }
        }
    }
}
