//! `gateproof new`.

use std::path::{Path, PathBuf};

use super::authoring::{all_or_nothing, gather, load_suite, make_folder, suite_folder, write_case};
use super::selection::Target;
use super::{Exit, Failure, console};
use crate::diagnostic::{Diagnostic, tidy};
use crate::machine::{Fixture, Host, RelPath, write_atomically};
use crate::plan::Suite;
use crate::spec::CASE_FILE;

#[derive(clap::Args)]
#[command(
    override_usage = "gateproof new [OPTIONS] <NAME> <FILE>...\n       gateproof new <NAME> --from <CASE>"
)]
pub struct Args {
    /// The case's name, which is its path from the suite
    name: String,
    /// Files and folders for its project. Config files are copied too, and not checked
    #[arg(value_name = "FILE", required_unless_present = "from", conflicts_with = "from")]
    files: Vec<PathBuf>,
    /// Copy this case instead, named by its path or its name
    #[arg(long, value_name = "CASE")]
    from: Option<PathBuf>,
    /// The suite's folder [default: the nearest one, or ./cases]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let root = args.suite.as_deref().map_or_else(
        || {
            suite_folder(
                Path::new(args.name.trim_end_matches('/')).parent().unwrap_or(Path::new("")),
                host,
            )
        },
        tidy,
    );
    // A name that starts with the suite's own folder is a path, as a shell completes it.
    let name = Path::new(&args.name).strip_prefix(&root).unwrap_or(Path::new(&args.name));
    let name = RelPath::parse(&name.to_string_lossy()).ok().filter(|name| !name.is_root());
    let name = name.ok_or_else(|| {
        Diagnostic::new(format!("`{}` cannot be a case's name", args.name))
            .help("write a path inside the suite, such as fixes/keeps-crlf")
    })?;
    if let Some(outer) = name
        .as_path()
        .ancestors()
        .skip(1)
        .map(|above| root.join(above))
        .find(|above| above.join(CASE_FILE).exists())
    {
        return Err(Failure::new(format!(
            "{} is a case, and what is inside it is its project",
            outer.display()
        )));
    }
    let folder = tidy(&name.under(&root));
    if let Some(original) = &args.from {
        return copy_case(original, &root, &folder, &name);
    }
    let suite = load_suite(&root, &args.target.overrides(), host)?;
    all_or_nothing(&root, &folder, || {
        make_folder(&folder)?;
        let (fixture, mut paths) = gather(&args.files)?;
        if !paths.iter().all(|path| is_config(path, &suite)) {
            paths.retain(|path| !is_config(path, &suite));
        }
        write_case(&folder, &fixture, &paths, &suite, host)
    })
}

fn is_config(path: &RelPath, suite: &Suite) -> bool {
    let text = path.to_string();
    let in_profile = suite.profile.as_ref().is_some_and(|profile| {
        profile.config_files.contains(&text)
            || profile.sample.iter().skip(1).any(|(path, _)| *path == text)
    });
    in_profile || text.starts_with('.')
}

fn copy_case(original: &Path, root: &Path, folder: &Path, name: &RelPath) -> Result<Exit, Failure> {
    let original = [original.to_owned(), root.join(original)]
        .into_iter()
        .find(|folder| folder.join(CASE_FILE).is_file());
    let original = original.ok_or_else(|| {
        Diagnostic::new("--from names no case").help("`gateproof list` prints their names")
    })?;
    let failed = |error: &dyn std::fmt::Display| {
        Failure::new(format!("cannot copy {}: {error}", original.display()))
    };
    all_or_nothing(root, folder, || {
        make_folder(folder)?;
        Fixture::scan(&original, &[])
            .and_then(|files| files.copy_to(folder))
            .map_err(|error| failed(&error))?;
        // The schema's path climbs out of the case, which may now be at another depth.
        let (file, depth) = (folder.join(CASE_FILE), name.as_path().components().count());
        let old_depth =
            tidy(&original).strip_prefix(root).map_or(depth, |name| name.components().count());
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let moved = text.replacen(
            &format!("$schema={}", "../".repeat(old_depth)),
            &format!("$schema={}", "../".repeat(depth)),
            1,
        );
        if moved == text {
            Ok(())
        } else {
            write_atomically(&file, moved.as_bytes()).map_err(|error| failed(&error))
        }
    })?;
    console::out(&format!("Copied {} to {}.\n", original.display(), folder.display()))
        .map(|()| Exit::Success)
}
