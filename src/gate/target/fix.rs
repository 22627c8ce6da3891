//! Runs a fix, and applies it if it arrives as a patch.

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::{Tolerance, accepted, refusal};
use crate::gate::Fault;
use crate::gate::profile::{Fix, GateCall, Prints};
use crate::workspace::{Access, AccessWatch, Executor, RelPath};

pub struct Fixed {
    pub exit: u8,
    pub access: Access,
    /// The gate's own word that it ignores the file.
    pub ignored: Option<String>,
    /// Its own word that its fixes loop.
    pub loops: Option<String>,
    /// Its own word that a fix broke the syntax.
    pub breaks_syntax: Option<String>,
}

pub fn fix(
    executor: &Executor<'_>,
    call: &GateCall<Fix>,
    tolerance: Tolerance,
) -> Result<Fixed, Fault> {
    let watch =
        AccessWatch::start(&call.path.under(executor.layout().project()), call.path.is_root());
    let (exit, ran) = accepted(executor, &call.launch, &call.of.exits, tolerance)?;
    let access = watch.finish();
    let ignored = refusal::heed(&call.of.errors, &ran, None, &call.path, tolerance)?;
    let printed = &ran.output.stdout;
    match call.of.prints {
        Prints::Patch if !printed.trim_ascii().is_empty() => apply(executor, printed)?,
        Prints::File if ignored.is_none() => {
            executor.workspace().write(executor.layout().project(), &call.path, printed)?
        }
        _ => {}
    }
    let [loops, breaks_syntax] = [&call.of.loops, &call.of.breaks_syntax]
        .map(|pattern| refusal::line_with(pattern.as_ref()?, &ran, &call.path));
    Ok(Fixed { exit, access, ignored, loops, breaks_syntax })
}

fn apply(executor: &Executor<'_>, patches: &[u8]) -> Result<(), Fault> {
    let (workspace, project) = (executor.workspace(), executor.layout().project());
    let mut applied = 0;
    for patch in PatchSet::parse_bytes(patches, ParseOptions::unidiff()) {
        let patch = patch.map_err(|error| Fault::Patch(error.to_string()))?;
        let hunks =
            patch.patch().as_text().ok_or_else(|| Fault::Patch("it is binary".to_owned()))?;
        let (old, new) = match patch.operation() {
            FileOperation::Create(new) => (None, Some(new)),
            FileOperation::Delete(old) => (Some(old), None),
            FileOperation::Modify { original: old, modified: new }
            | FileOperation::Rename { from: old, to: new }
            | FileOperation::Copy { from: old, to: new } => (Some(old), Some(new)),
        };
        let has_prefixes = old.is_none_or(|old| old.starts_with(b"a/"))
            && new.is_none_or(|new| new.starts_with(b"b/"));
        let path_of = |name: &[u8]| project_path(&name[if has_prefixes { 2 } else { 0 }..]);
        // Tools label the two sides as they like, so the file is whichever of them exists.
        let sides: Vec<RelPath> =
            old.into_iter().chain(new).filter_map(|name| path_of(name)).collect();
        let path = sides.iter().find(|path| old.is_none() || path.under(project).exists());
        let path =
            path.ok_or_else(|| Fault::Patch("it names no file of the project".to_owned()))?;
        let before = if old.is_some() { workspace.read(project, path)? } else { Vec::new() };
        let after = diffy::apply_bytes(&before, hunks)
            .map_err(|error| Fault::Patch(format!("`{path}`: {error}")))?;
        match new {
            Some(_) => workspace.write(project, path, &after)?,
            None => workspace.delete(project, path)?,
        }
        applied += 1;
    }
    if applied == 0 {
        Err(Fault::Patch("the output is not a unified diff".to_owned()))
    } else {
        Ok(())
    }
}

fn project_path(name: &[u8]) -> Option<RelPath> {
    let name = str::from_utf8(name).ok()?;
    RelPath::parse(name.strip_prefix("<WORKSPACE>/").unwrap_or(name))
        .ok()
        .filter(|path| !path.is_root())
}
