//! `gateproof new`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::authoring::{
    ChosenBy, all_or_nothing, is_config, load_suite, make_folder, suite_folder, write_case,
};
use super::copying::{gather_tracked, leave_out_ignored};
use super::new_row::{STDIN, Table};
use super::selection::Target;
use super::{Exit, Failure, console};
use crate::base::diagnostic::{Diagnostic, tidy};
use crate::case::source;
use crate::case::spec::CASE_FILE;
use crate::workspace::{Fixture, Host, RelPath, write_atomically};

#[derive(clap::Args)]
#[command(
    override_usage = "gateproof new [OPTIONS] <NAME> <FILE>...\n       gateproof new <NAME> --from <CASE>\n       gateproof new <TABLE> --command <COMMAND>"
)]
pub struct Args {
    /// The case's name, which is its path from the suite. TABLE/ROW adds a row to a table
    name: String,
    /// Files and folders for its project. Config files are copied too, and not checked. For a row, - is standard input
    #[arg(value_name = "FILE", required_unless_present_any = ["from", "command"], conflicts_with_all = ["from", "command"])]
    files: Vec<PathBuf>,
    /// Add a row, and make its table if there is none
    #[arg(long, conflicts_with_all = ["from", "command"])]
    row: bool,
    /// The file that a row's source is written to [default: the table's, or the file's own]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["from", "command"])]
    path: Option<String>,
    /// Add this command to a guard's or a policy's table, under the decision that it gets
    #[arg(long, conflicts_with = "from", allow_hyphen_values = true)]
    command: Option<String>,
    /// The Claude Code program, which decides the command. A new table is then a policy
    #[arg(long, value_name = "PATH", requires = "command")]
    agent: Option<PathBuf>,
    /// Copy this case instead, named by its path or its name
    #[arg(long, value_name = "CASE")]
    from: Option<PathBuf>,
    /// The suite's folder [default: the nearest one, or ./cases]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

impl Args {
    fn wants_row(&self) -> bool {
        self.row || self.path.is_some() || self.files.iter().any(|file| file == STDIN)
    }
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
    let mut above = name.as_path().ancestors().skip(1);
    let outer = above.clone().find(|above| root.join(above).join(CASE_FILE).exists());
    let is_table = |name: &Path| source::is_table(&root.join(name));
    if let Some(outer) = outer.filter(|outer| !is_table(outer) || args.files.is_empty()) {
        return Err(Failure::new(format!(
            "{} is a case, and what is inside it is its project",
            root.join(outer).display()
        )));
    }
    if let Some(table) = outer.or_else(|| above.next().filter(|_| args.wants_row())) {
        let row = name.as_path().strip_prefix(table).unwrap_or(table).to_string_lossy();
        if table.as_os_str().is_empty() && outer.is_none() {
            let help = format!("write the table's name before it, as in rules/{row}");
            return Err(Diagnostic::new("a row needs a table").help(help).into());
        }
        let suite = &load_suite(&root, &args.target.overrides(), host)?;
        let table = Table { folder: &tidy(&root.join(table)), suite, host, agent: None };
        return table.add_file(&row, &args.files, args.path.as_deref());
    }
    let folder = tidy(&name.under(&root));
    if let Some(original) = &args.from {
        return copy_case(original, &root, &folder, &name);
    }
    let suite = load_suite(&root, &args.target.overrides(), host)?;
    if let Some(command) = &args.command {
        return Table { folder: &folder, suite: &suite, host, agent: args.agent.as_deref() }
            .add_command(command);
    }
    all_or_nothing(&root, &folder, || {
        make_folder(&folder)?;
        let (fixture, mut paths) = gather_tracked(&args.files)?;
        if !paths.iter().all(|path| is_config(path, &suite)) {
            paths.retain(|path| !is_config(path, &suite));
        }
        write_case(&folder, &fixture, &paths, ChosenBy::User, &suite, host)
    })
}

fn copy_case(original: &Path, root: &Path, folder: &Path, name: &RelPath) -> Result<Exit, Failure> {
    let original = [original.to_owned(), root.join(original)]
        .into_iter()
        .find(|folder| folder.join(CASE_FILE).is_file());
    let original = original.ok_or_else(|| {
        Diagnostic::new("--from names no case").help("`gateproof list` prints their names")
    })?;
    let failed = |error: &dyn Display| Failure::cannot("copy", &original, error);
    all_or_nothing(root, folder, || {
        make_folder(folder)?;
        let mut files = Fixture::scan(&original, &[]).map_err(|error| failed(&error))?;
        leave_out_ignored(&mut files, &RelPath::default(), &original)?;
        files.copy_to(folder).map_err(|error| failed(&error))?;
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
