//! The `policy` block.

use super::Compiler;
use crate::agents::claude_code::cli::policy::is_decidable;
use crate::agents::hooks::{Event, Firing};
use crate::agents::{Decision, MODES};
use crate::base::diagnostic::Spanned;
use crate::case::Stage;
use crate::case::spec::block::Calls;
use crate::case::spec::policy as spec;
use crate::checks::{Action, Block, Channel, Claim, Key, MayChange, Surface};

impl Compiler<'_> {
    pub(super) fn policy(&mut self, spec: &Spanned<spec::Policy>) -> Option<Block> {
        if !is_decidable(&spec.tool) {
            let help = "name Bash, Read, Write, Edit, WebFetch, WebSearch, or an MCP tool such as mcp__db__query";
            self.error(
                &spec.tool,
                format!("a policy cannot hold a call of `{}`", spec.tool.value),
                help,
            );
        }
        let call = self.call(&spec.tool, spec.argument.as_ref(), spec.input.as_ref());
        let mode = spec.mode.as_ref().and_then(|written| {
            let known = MODES.into_iter().find(|mode| *mode == written.as_str());
            if known.is_none() {
                self.problems.unknown("mode", written, written, MODES);
            }
            known
        });
        let (mut all, decision) =
            (self.assertions(Surface::Policy, &spec.span), spec.decision.value);
        all.add(Key("decision"), &spec.decision.span, Claim::Decision(decision..=decision));
        for (key, test) in self.names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref())
        {
            if decision == Decision::Runs {
                self.error(
                    &test,
                    format!("`{key}` reads a reason, and a call that runs has none"),
                    "remove it",
                );
            }
            all.add(key, &test.span, Claim::Text(Channel::Reason, test.value));
        }
        self.add_effects(&mut all, spec.changes.as_ref(), None, &Calls::default());
        self.add_max_cpu(&mut all, spec.max_cpu.as_ref());
        self.add_laws(&mut all, &spec.laws, &MayChange::default());
        self.add_doubts(&mut all, &spec.doubts);
        let (subject, mut firing) = (call.tool.clone(), Firing::of_call(Event::PreToolUse, call));
        firing.payload.extend(mode.map(|mode| ("permission_mode".to_owned(), mode.into())));
        self.block(
            Some(Action::Policy(Box::new(firing), mode)),
            subject,
            all,
            spec.xfail.as_ref(),
            "add `decision`",
        )
    }

    /// It is decided in a workspace of its own, in which no other block could run.
    pub(super) fn require_policy_alone(&mut self, stages: &[Stage]) {
        let blocks = || stages.iter().flat_map(|stage| &stage.blocks);
        if let Some(block) = blocks()
            .find(|block| block.action.question().is_some())
            .filter(|_| blocks().count() > 1)
        {
            self.error(
                &block.span,
                "a `policy` block must be the only one of its case",
                "for many calls, write a `policy` table",
            );
        }
    }
}
