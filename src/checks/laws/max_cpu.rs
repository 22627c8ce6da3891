//! No hook takes more CPU time than a limit. Unlike the time on the clock, that hardly depends on
//! what else the machine is doing.

use std::borrow::Cow;
use std::time::Duration;

use crate::base::diagnostic::clip;
use crate::checks::mismatch::{Judgement, broken, untried};
use crate::checks::{Key, Law, Need, Observation};

pub const KEY: Key = Key("max_cpu");

#[derive(Debug)]
pub struct MaxCpu(pub Duration);

impl Law for MaxCpu {
    fn statement(&self) -> Cow<'static, str> {
        format!("no hook takes more than {} of CPU time", humantime::format_duration(self.0)).into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Answers]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let Some(outcome) = &seen.hook else {
            return untried("only the agent itself can run these hooks");
        };
        let measured = outcome.costs.iter().filter_map(|cost| Some((cost.cpu?, &cost.hook)));
        measured.max().filter(|(cpu, _)| *cpu > self.0).map_or(Ok(()), |(cpu, hook)| {
            let limit = humantime::format_duration(self.0);
            broken(format!(
                "a hook took {cpu:.1?} of CPU time, which is more than {limit}: {}",
                clip(hook, 200)
            ))
        })
    }
}
