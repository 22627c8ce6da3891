//! A command of the case's choice prints the same before a fix and after it.

use std::borrow::Cow;

use crate::base::diagnostic::quoted;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{Key, Law, Need, Observation, Renderings};
use crate::workspace::Launch;

pub const KEY: Key = Key("preserves");

#[derive(Debug)]
pub struct Preserves(pub Launch);

impl Law for Preserves {
    fn statement(&self) -> Cow<'static, str> {
        let words =
            [self.0.program.to_string_lossy().into_owned()].into_iter().chain(self.0.args.clone());
        format!("`{}` prints the same before and after the fix", Vec::from_iter(words).join(" "))
            .into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Rendering(&self.0)]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let Renderings { before, after, is_repeatable } = observed(seen.renderings.as_ref())?;
        match (before, after) {
            (Err(why), _) => untried(format!("before the fix, the command {why}")),
            (_, Err(why)) => broken(format!("after the fix, the command {why}")),
            _ if before == after => Ok(()),
            // The fix is blamed only by a command that can print the same twice.
            _ if !is_repeatable => untried("the command's output differs from run to run"),
            (Ok(before), Ok(after)) => {
                let [before, after] = [before, after].map(|bytes| String::from_utf8_lossy(bytes));
                let same =
                    before.lines().zip(after.lines()).take_while(|(old, new)| old == new).count();
                let [old, new] =
                    [before, after].map(|text| quoted(text.lines().nth(same).unwrap_or_default()));
                broken(format!(
                    "line {} of the command's output was {old}, and is now {new}",
                    same + 1
                ))
            }
        }
    }
}
