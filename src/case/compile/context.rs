//! The `context` block.

use std::sync::Arc;

use super::{Compiler, Subject};
use crate::base::diagnostic::Spanned;
use crate::case::spec::block as spec;
use crate::checks::{Action, Block, Channel, Claim, MayChange, Surface};
use crate::gate::profile::GateCall;

impl Compiler<'_> {
    pub(super) fn context(
        &mut self,
        spec: &Spanned<spec::Context>,
        subject: &Subject<'_>,
    ) -> Option<Block> {
        let action = self.require("context", &spec.span, |profile| profile.context.as_ref()).map(
            |context| {
                Action::Context(GateCall {
                    of: Arc::clone(context),
                    path: subject.path.clone(),
                    launch: self.selection.applied_to(context.command.launch(&[subject.binding()])),
                    has_own_args: false,
                })
            },
        );
        let mut all = self.assertions(Surface::Context, &spec.span);
        for (key, test) in self.names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref())
        {
            all.add(key, &test.span, Claim::Text(Channel::Context, test.value));
        }
        self.add_laws(&mut all, &spec.laws, &MayChange::default());
        self.add_doubts(&mut all, &spec.doubts);
        self.block(
            action,
            subject.written.value.clone(),
            all,
            spec.xfail.as_ref(),
            "add `names` or `omits`",
        )
    }
}
