//! Gathers a block's assertions and decides which of them its xfail covers.

use std::sync::Arc;

use semver::VersionReq;

use super::Compiler;
use crate::base::diagnostic::{Span, Spanned, suggestion};
use crate::base::yaml::Text;
use crate::case::agents::agents_of;
use crate::case::spec::doubts::Doubts;
use crate::case::spec::laws::{HasLaws, Laws};
use crate::case::spec::xfail as spec;
use crate::checks::{
    Action, Assertion, AssertionId, Block, BlockId, Claim, Extent, Key, MayChange, Surface, Switch,
    Xfail,
};

/// How an assertion stands to a block's xfail that has no `only`.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Covered,
    /// Implied by a key's default. It is covered only where nothing else is.
    Default,
    /// Written, and never covered: `unchanged`, `log`, a law.
    Apart,
    UnwrittenLaw,
    /// Switched off by the suite. It is asserted only if an xfail names it.
    DormantLaw,
}

pub struct Assertions {
    id: BlockId,
    surface: Surface,
    block: Span,

    list: Vec<(Assertion, Role)>,
    /// The block has a rubric, or says that its laws are all that it asserts.
    pub needs_no_claim: bool,
}

impl Assertions {
    pub fn add(&mut self, key: Key, span: &Span, claim: Claim) {
        self.add_with_xfail(key, span, claim, None);
    }

    pub fn add_with_xfail(
        &mut self,
        key: Key,
        span: &Span,
        claim: Claim,
        xfail: Option<Arc<Xfail>>,
    ) {
        let id = self.next_id();
        self.list.push((
            Assertion { id, key, span: span.clone(), claim, xfail, is_implied: false },
            Role::Covered,
        ));
    }

    /// Adds the claim that `written` makes, if it is written.
    pub fn add_written<T: Copy>(
        &mut self,
        key: Key,
        written: Option<&Spanned<T>>,
        claim: impl FnOnce(T) -> Claim,
    ) {
        if let Some(written) = written {
            self.add(key, &written.span, claim(written.value));
        }
    }

    pub fn add_default(&mut self, key: Key, claim: Claim) {
        self.push(key, self.block.clone(), claim, Role::Default);
    }

    pub fn add_implied(&mut self, key: Key, claim: Claim) {
        self.push(key, self.block.clone(), claim, Role::UnwrittenLaw);
    }

    pub fn add_apart(&mut self, key: Key, span: &Span, claim: Claim) {
        self.push(key, span.clone(), claim, Role::Apart);
    }

    fn push(&mut self, key: Key, span: Span, claim: Claim, role: Role) {
        let is_implied = matches!(role, Role::UnwrittenLaw | Role::DormantLaw);
        self.list.push((
            Assertion { id: self.next_id(), key, span, claim, xfail: None, is_implied },
            role,
        ));
    }

    fn next_id(&self) -> AssertionId {
        AssertionId { block: self.id, position: self.list.len() }
    }
}

impl Compiler<'_> {
    /// Adds every law of a block.
    pub(super) fn add_laws<T: HasLaws>(
        &mut self,
        to: &mut Assertions,
        written: &Laws<T>,
        may_change: &MayChange,
    ) {
        for law in Laws::<T>::switches() {
            self.add_law(to, law, written.written(law), may_change);
        }
    }

    /// A law is asserted if it is written, if an xfail names it, or if it is on by default.
    pub(super) fn add_law(
        &mut self,
        to: &mut Assertions,
        law: &Switch,
        written: Option<&Spanned<bool>>,
        may_change: &MayChange,
    ) {
        let site = self.suite.site(law, to.surface, may_change);
        if let Some((written, obstacle)) = written.zip(site.profile.and_then(law.obstacle)) {
            self.error(written, obstacle.message, obstacle.help);
        }
        let (key, claim) = (law.key, Claim::Law((law.make)(&site)));
        match written {
            Some(written) if written.value => to.add_apart(key, &written.span, claim),
            Some(written) => to.add_apart(key, &written.span, Claim::Not(Box::new(claim))),
            None if (law.is_on)(&site) => to.add_implied(key, claim),
            None => to.push(key, to.block.clone(), claim, Role::DormantLaw),
        }
    }

    /// Begins the block at `span`. Blocks are begun in the order in which they run.
    pub(super) fn assertions(&mut self, surface: Surface, span: &Span) -> Assertions {
        let id = BlockId(self.blocks_begun);
        self.blocks_begun += 1;
        Assertions { id, surface, block: span.clone(), list: Vec::new(), needs_no_claim: false }
    }

    pub(super) fn add_doubts(&mut self, to: &mut Assertions, written: &Doubts) {
        for kind in written {
            if kind.extent() != Extent::Block {
                let message = format!("`{}` is not a doubt about one block", kind.value);
                self.error(kind, message, "settle it as its warning says");
            }
            to.add_apart(Key("doubts"), &kind.span, Claim::Doubted(kind.value));
        }
    }

    /// Completes a block. `advice` says what it could assert, should it assert nothing.
    pub(super) fn block(
        &mut self,
        action: Option<Action>,
        subject: String,
        mut assertions: Assertions,
        xfail: Option<&Spanned<spec::Xfail>>,
        advice: &str,
    ) -> Option<Block> {
        if let Some(xfail) = xfail {
            self.cover(&mut assertions, xfail);
        }
        let Assertions { id, block: span, mut list, needs_no_claim, .. } = assertions;
        list.retain(|(assertion, role)| *role != Role::DormantLaw || assertion.xfail.is_some());
        if (!needs_no_claim || (list.is_empty() && matches!(action, Some(Action::Fix(..)))))
            && list.iter().all(|(assertion, role)| {
                (*role == Role::UnwrittenLaw && assertion.xfail.is_none())
                    || assertion.claim.is_optional()
            })
        {
            self.lacking(&span, "this block asserts nothing", advice);
        }
        Some(Block {
            id,
            action: action?,
            subject,
            span,
            answer_file: None,
            counts_findings: false,
            assertions: list.into_iter().map(|(assertion, _)| assertion).collect(),
        })
    }

    fn cover(&mut self, assertions: &mut Assertions, written: &Spanned<spec::Xfail>) {
        let xfail = self.xfail(written);
        let only = only_of(written);
        if let Some(text) = crash_of(written) {
            if text.trim().is_empty() {
                self.error(
                    text,
                    "any crash would meet this xfail",
                    "write some of what the gate prints as it dies",
                );
            }
            if let Some(only) = only {
                self.error(only, "after a crash nothing else is judged", "remove `only`");
            }
            return assertions.add_with_xfail(
                Key("crash"),
                &text.span,
                Claim::Survives(text.value.clone()),
                Some(xfail),
            );
        }
        for name in only.iter().flat_map(|only| only.iter()) {
            let mut keys: Vec<_> =
                assertions.list.iter().map(|(assertion, _)| assertion.key.0).collect();
            keys.dedup();
            if !keys.contains(&name.as_str()) {
                self.error(
                    name,
                    format!("the block does not assert `{}`", name.value),
                    suggestion(name, keys),
                );
            }
        }
        let has_covered = assertions.list.iter().any(|(_, role)| *role == Role::Covered);
        let mut is_used = false;
        for (assertion, role) in
            assertions.list.iter_mut().filter(|(assertion, _)| assertion.xfail.is_none())
        {
            let is_covered = match only {
                Some(only) => only.iter().any(|name| name.value == assertion.key.0),
                None => *role == Role::Covered || (*role == Role::Default && !has_covered),
            };
            if is_covered {
                assertion.xfail = Some(Arc::clone(&xfail));
                assertion.is_implied = false;
                is_used = true;
            }
        }
        if !is_used && self.problems.is_empty() {
            self.error(
                written,
                "this xfail covers nothing",
                "laws, `unchanged` and `log` are covered only when `only` names them",
            );
        }
    }

    /// The xfail of one matcher.
    pub(super) fn own_xfail(&mut self, written: &Spanned<spec::Xfail>) -> Arc<Xfail> {
        if let Some(only) = only_of(written) {
            self.error(
                only,
                "`only` would be ignored on a single entry",
                "remove it, or move the xfail to the block",
            );
        }
        if let Some(text) = crash_of(written) {
            self.error(text, "a crash is not about a single entry", "move the xfail to the block");
        }
        self.xfail(written)
    }

    fn xfail(&mut self, written: &Spanned<spec::Xfail>) -> Arc<Xfail> {
        let (reason, details) = match &written.value {
            spec::Xfail::Reason(reason) => (reason, None),
            spec::Xfail::Detailed(details) => (&details.reason.value, Some(details)),
        };
        if reason.trim().is_empty() {
            self.error(
                written,
                "the xfail gives no reason",
                "say why the gate fails here, or remove the key",
            );
        }
        let vary = details.and_then(|details| details.vary.as_ref());
        if let Some(empty) = vary.filter(|vary| vary.is_empty()) {
            self.lacking(empty, "the xfail is tied to no variation", "name one, or remove `vary`");
        }
        let agents = details.and_then(|details| details.agents.as_ref());
        Arc::new(Xfail {
            agents: agents.and_then(|agents| agents_of(agents, self.problems)).unwrap_or_default(),
            covers_causes: (agents.is_some()
                || vary.is_some_and(|vary| vary.iter().any(|one| one.is_of_a_guard())))
                && only_of(written).is_none(),
            reason: reason.trim().to_owned(),
            issue: details.and_then(|details| Some(details.issue.as_ref()?.value.clone())),
            versions: details.and_then(|details| self.versions(details.versions.as_ref()?)),
            vary: vary.map(|vary| vary.value.clone()).unwrap_or_default(),
            span: written.span.clone(),
        })
    }

    fn versions(&mut self, text: &Text) -> Option<VersionReq> {
        self.require("version", &text.span, |profile| profile.version.as_ref());
        // A bare version would mean "this or any later compatible one", which no bug report does.
        let exact = if text.starts_with(|c: char| c.is_ascii_digit()) { "=" } else { "" };
        let parsed = VersionReq::parse(&format!("{exact}{}", text.value));
        parsed
            .map_err(|error| {
                self.error(
                    text,
                    format!("invalid versions: {error}"),
                    "write a range such as \"<0.13\" or \">=1.2, <1.4\"",
                )
            })
            .ok()
    }
}

fn only_of(xfail: &spec::Xfail) -> Option<&Spanned<Vec<Text>>> {
    match xfail {
        spec::Xfail::Detailed(details) => details.only.as_ref(),
        spec::Xfail::Reason(_) => None,
    }
}

fn crash_of(xfail: &spec::Xfail) -> Option<&Text> {
    match xfail {
        spec::Xfail::Detailed(details) => details.crash.as_ref(),
        spec::Xfail::Reason(_) => None,
    }
}
