//! An entry of `commands`.

use super::Compiler;
use crate::base::diagnostic::Spanned;
use crate::case::spec::block as spec;
use crate::checks::{Action, Block, Channel, Claim, Key, MayChange, Surface};
use crate::workspace::{Launch, Stdin, shell_word};

impl Compiler<'_> {
    pub(super) fn command(&mut self, spec: &Spanned<spec::Command>) -> Option<Block> {
        let stdin = spec.stdin.as_ref().map(|text| Stdin::Text(text.value.clone()));
        let launch = self.target_launch(&spec.args).map(|launch| Launch { stdin, ..launch });
        let mut all = self.assertions(Surface::Command, &spec.span);
        match &spec.exit {
            Some(exit) => all.add(Key("exit"), &exit.span, Claim::Exit(exit.value)),
            None => all.add_default(Key("exit"), Claim::Exit(0)),
        }
        self.add_text(&mut all, Key("stdout"), Channel::Stdout, spec.stdout.as_ref());
        self.add_text(&mut all, Key("stderr"), Channel::Stderr, spec.stderr.as_ref());
        self.add_effects(&mut all, spec.changes.as_ref(), spec.converges.as_ref(), &spec.calls);
        self.add_laws(&mut all, &spec.laws, &MayChange::default());
        self.add_doubts(&mut all, &spec.doubts);
        let subject = spec.args.iter().map(|arg| shell_word(arg)).collect::<Vec<_>>().join(" ");
        self.block(launch.map(Action::Command), subject, all, spec.xfail.as_ref(), "add `exit`")
    }
}
