//! The keys of a `hook` block that say what came before the event, and what others reply.

use serde_json::{Map, Value};

use super::Compiler;
use crate::agents::hooks::{Response, Said, ToolRequest, Verdict};
use crate::base::diagnostic::{Spanned, suggestion};
use crate::case::spec::hook as spec;

impl Compiler<'_> {
    pub(super) fn conversation(&mut self, spec: &spec::Hook) -> Vec<Said> {
        let Some(written) = &spec.conversation else { return Vec::new() };
        if spec.transcript.is_some() {
            let help = "`transcript` is the whole file; keep one of the two";
            self.error(written, "`conversation` would be ignored here", help);
        }
        written.iter().filter_map(|said| self.said(said)).collect()
    }

    fn said(&mut self, said: &Spanned<spec::Said>) -> Option<Said> {
        match (&said.user, &said.agent, &said.tool, &said.input) {
            (Some(text), None, None, None) => Some(Said::User(text.value.clone())),
            (None, Some(text), None, None) => Some(Said::Agent(text.value.clone())),
            (None, None, Some(tool), Some(input)) => Some(Said::Call(ToolRequest {
                tool: tool.value.clone(),
                input: self.object(input).into(),
            })),
            _ => {
                let help = "write `user`, or `agent`, or `tool` and `input`";
                self.error(said, "an entry of a conversation is one thing that was said", help);
                None
            }
        }
    }

    pub(super) fn user_config(&mut self, spec: &spec::Hook) -> Map<String, Value> {
        let Some(written) = &spec.user_config else { return Map::new() };
        let known =
            Vec::from_iter(self.suite.plugin.iter().flat_map(|plugin| plugin.manifest.options()));
        for (name, _) in written.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
            let help = if known.is_empty() {
                "declare it under `userConfig` in the plugin's manifest".to_owned()
            } else {
                suggestion(name, known.iter().copied())
            };
            self.error(name, format!("the plugin has no option `{}`", name.value), help);
        }
        self.object(written)
    }

    pub(super) fn response(&mut self, spec: &spec::Response) -> Response {
        let status = spec.status.as_ref().map_or(Some(200), |status| {
            let known = u16::try_from(status.value).ok().filter(|code| (200..600).contains(code));
            if known.is_none() {
                self.error(status, "this is no HTTP status", "write one from 200 to 599");
            }
            known
        });
        let body = spec
            .body
            .as_ref()
            .map(|body| body.0.as_str().map_or_else(|| body.0.to_string(), str::to_owned));
        Response { status: status.unwrap_or_default(), body: body.unwrap_or_default() }
    }
}

pub(super) fn verdict(spec: &spec::Verdict) -> Verdict {
    let reason = spec.reason.as_ref().map(|text| text.value.clone()).unwrap_or_default();
    Verdict { ok: spec.ok, reason, impossible: spec.impossible == Some(true) }
}
