//! A folder of the user's that each workspace gets a copy of, so that what is written there stays there.

use std::fs::File;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Layout;
use super::fixture::write_file;

/// A subfolder or a file past one of these is linked, since copying it for each case takes too long.
const MOST_ENTRIES: usize = 2_000;
const MOST_BYTES: u64 = 16 << 20;
/// How many folders above it keep their names and neighbours, for scripts that reach out by `..`.
const LEVELS_AROUND: usize = 2;
const MOST_NEIGHBOURS: usize = 200;

#[derive(Debug)]
enum Item {
    Folder,
    File { origin: PathBuf, mode: u32 },
    Link(PathBuf),
}

#[derive(Debug, Default)]
struct Listing {
    /// By their places in the workspace, each folder before what it holds.
    items: Vec<(PathBuf, Item)>,
    bytes: u64,
    shared: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct PluginCopy {
    place: PathBuf,
    listing: Listing,
}

impl PluginCopy {
    /// Lists `root`, which is absolute, without the subfolders for which `is_left_out` holds.
    pub fn scan(root: &Path, is_left_out: fn(&Path) -> bool) -> Self {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let mut path: Vec<_> = root.ancestors().take(LEVELS_AROUND + 1).collect();
        path.reverse();
        let place_of = |level: usize| {
            path[1..=level]
                .iter()
                .filter_map(|folder| folder.file_name())
                .fold(PathBuf::from("around"), |place, name| place.join(name))
        };
        let (place, is_contained) = (place_of(path.len() - 1), super::obstacle().is_none());
        let own =
            Scanner { root: &root, is_left_out, links_git: is_contained }.folder(&root, &place);
        let own = own.unwrap_or_else(|| Listing::sharing(&root, &place));
        // Where a link cannot be made read-only, each must be watched, so only those are made that are asked for.
        let named = (!is_contained).then(|| own.text());
        let mut listing = Listing::default();
        for (level, pair) in path.windows(2).enumerate() {
            listing.items.push((place_of(level), Item::Folder));
            for entry in neighbours(pair[0]).into_iter().filter(|entry| entry.path() != pair[1]) {
                let name = entry.file_name();
                if named.as_ref().is_none_or(|text| {
                    name != ".git" && names_neighbour(text, &name.to_string_lossy())
                }) {
                    listing.add(Listing::sharing(&entry.path(), &place_of(level).join(name)));
                }
            }
        }
        listing.add(own);
        Self { place, listing }
    }

    /// The same as it lies once it is installed: at `place`, with no neighbours and no repository.
    pub fn scan_as_installed(root: &Path, is_left_out: fn(&Path) -> bool, place: &Path) -> Self {
        let (mut listing, place) = (Listing::default(), Path::new("around").join(place));
        let above = Vec::from_iter(
            place.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()),
        );
        listing
            .items
            .extend(above.into_iter().rev().map(|folder| (folder.to_owned(), Item::Folder)));
        let own = Scanner { root, is_left_out, links_git: false }.folder(root, &place);
        listing.add(own.unwrap_or_else(|| Listing::sharing(root, &place)));
        Self { place, listing }
    }

    /// The place of the copy, with a placeholder for the workspace.
    pub fn place(&self) -> String {
        format!("<SEED>/{}", self.place.display())
    }

    /// What is only linked, so that a write to it would reach the user's files.
    pub fn shared(&self) -> &[PathBuf] {
        &self.listing.shared
    }

    /// Makes the copy, unless the workspace has it already.
    pub fn copy_to(&self, layout: &Layout) -> io::Result<()> {
        if layout.seed().join("around").exists() {
            return Ok(());
        }
        for (place, item) in &self.listing.items {
            let copy = layout.seed().join(place);
            match item {
                Item::Folder => fs::create_dir(copy)?,
                Item::File { origin, mode } => write_file(File::open(origin)?, &copy, *mode)?,
                Item::Link(target) => symlink(target, copy)?,
            }
        }
        Ok(())
    }
}

/// A crowded folder, such as `/tmp`, is no part of a project, and has none.
fn neighbours(folder: &Path) -> Vec<fs::DirEntry> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries: Vec<_> = entries.take(MOST_NEIGHBOURS + 1).collect();
    if entries.len() > MOST_NEIGHBOURS { Vec::new() } else { entries }
}

/// Whether `text` has `../name`, or has `name` in quotes as a part of a path that is joined.
fn names_neighbour(text: &str, name: &str) -> bool {
    [format!("../{name}"), format!("\"{name}\""), format!("'{name}'")]
        .iter()
        .any(|form| text.contains(form))
}

impl Listing {
    /// All the text of its files.
    fn text(&self) -> String {
        let files = self.items.iter().filter_map(|(_, item)| {
            if let Item::File { origin, .. } = item { Some(origin) } else { None }
        });
        files.flat_map(fs::read_to_string).collect()
    }

    fn of(place: &Path, item: Item) -> Self {
        Self { items: vec![(place.to_owned(), item)], ..Self::default() }
    }

    fn sharing(origin: &Path, place: &Path) -> Self {
        Self { shared: vec![origin.to_owned()], ..Self::of(place, Item::Link(origin.to_owned())) }
    }

    fn add(&mut self, other: Self) {
        self.items.extend(other.items);
        self.shared.extend(other.shared);
        self.bytes += other.bytes;
    }
}

struct Scanner<'a> {
    root: &'a Path,
    is_left_out: fn(&Path) -> bool,
    links_git: bool,
}

impl Scanner<'_> {
    /// `None` if it is too large, or cannot be read.
    fn folder(&self, folder: &Path, place: &Path) -> Option<Listing> {
        let mut listing = Listing::of(place, Item::Folder);
        for entry in fs::read_dir(folder).ok()?.flatten() {
            let (origin, place) = (entry.path(), place.join(entry.file_name()));
            listing.add(
                self.entry(&origin, &place).unwrap_or_else(|| Listing::sharing(&origin, &place)),
            );
            if folder != self.root
                && (listing.items.len() > MOST_ENTRIES || listing.bytes > MOST_BYTES)
            {
                return None;
            }
        }
        Some(listing)
    }

    fn entry(&self, origin: &Path, place: &Path) -> Option<Listing> {
        let metadata = origin.symlink_metadata().ok()?;
        if origin.ends_with(".git") && !self.links_git {
            Some(Listing::default())
        } else if metadata.is_symlink() {
            self.link(origin, place)
        } else if origin.ends_with(".git") || origin.join("CACHEDIR.TAG").exists() {
            Some(Listing::sharing(origin, place))
        } else if metadata.is_dir() {
            if (self.is_left_out)(origin) {
                Some(Listing::default())
            } else {
                self.folder(origin, place)
            }
        } else if metadata.is_file() && metadata.len() <= MOST_BYTES && File::open(origin).is_ok() {
            let file = Item::File {
                origin: origin.to_owned(),
                mode: metadata.permissions().mode() & 0o777,
            };
            Some(Listing { bytes: metadata.len(), ..Listing::of(place, file) })
        } else {
            None
        }
    }

    /// A link to a place inside leads to the same place in the copy.
    fn link(&self, link: &Path, place: &Path) -> Option<Listing> {
        let Ok(real) = link.canonicalize() else {
            return Some(Listing::of(place, Item::Link(fs::read_link(link).ok()?)));
        };
        let Ok(inside) = real.strip_prefix(self.root) else {
            return Some(Listing::sharing(&real, place));
        };
        let up = link.strip_prefix(self.root).ok()?.iter().skip(1).map(|_| "..");
        Some(Listing::of(
            place,
            Item::Link(["."].into_iter().chain(up).collect::<PathBuf>().join(inside)),
        ))
    }
}
