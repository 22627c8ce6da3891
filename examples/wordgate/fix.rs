//! `wordgate fix`.

use std::fmt::Write as _;
use std::fs;

pub use crate::check::Args;
use crate::check::findings;
use crate::project::Project;
use crate::{Answer, Result, voice};

pub fn main(project: &Project, args: &Args) -> Result<Answer> {
    let store = voice::open_with(project, args.profile_file.as_deref())?;
    let (mut told, mut did_run) = (String::new(), false);
    for path in project.files(&args.files)? {
        let Some(mut failing) = findings(project, &store, &path)? else { continue };
        did_run = true;
        failing.retain(|finding| finding.fails);
        failing.sort_by_key(|finding| finding.range.start);
        let old = fs::read_to_string(project.root.join(&path))?;
        let (mut new, mut copied) = (String::new(), 0);
        for finding in failing {
            match finding.replacement.filter(|_| finding.range.start >= copied) {
                Some(replacement) => {
                    writeln!(
                        told,
                        "{path}:{}: \"{}\" is now \"{replacement}\"",
                        finding.line, finding.quote
                    )?;
                    new += &old[copied..finding.range.start];
                    new += &replacement;
                    copied = finding.range.end;
                }
                None => writeln!(
                    told,
                    "{path}:{}: \"{}\" needs a person to rewrite it",
                    finding.line, finding.quote
                )?,
            }
        }
        if copied > 0 {
            fs::write(project.root.join(&path), new + &old[copied..])?;
        }
    }
    Ok(Answer(told, if did_run { 0 } else { 4 }))
}
