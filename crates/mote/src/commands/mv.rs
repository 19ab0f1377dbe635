//! `mote mv` and `mote relink`.

use std::path::{Path, PathBuf};

use mote_effect::Canonical;
use mote_project::{MovePlan, Project, find_root, real_path};

use crate::{
    Options,
    console::{self, counted},
    input::recover_move,
};

#[derive(clap::Args)]
pub struct Move {
    /// The file or folder to move
    from: PathBuf,
    /// Its new path, or a folder to move it into
    to: PathBuf,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
pub struct Relink {
    /// Where the missing file or folder was
    missing: PathBuf,
    /// What is to take its place
    found: PathBuf,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
struct Scope {
    /// The folder whose files are updated [default: the project that holds the file, else the working folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Print the files that would be updated, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Move {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let project = self.scope.project(&self.from, options)?;
        let is_folder = self.to.to_string_lossy().ends_with(std::path::is_separator)
            || (self.to.is_dir() && self.to.canonical().ok() != self.from.canonical().ok());
        let name = self.from.file_name().filter(|_| is_folder);
        let to = name.map_or_else(|| self.to.clone(), |name| self.to.join(name));
        self.scope.finish(&project.plan_move(&self.from, &to)?, &project)
    }
}

impl Relink {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let project = self.scope.project(&self.missing, options)?;
        let plan = project.plan_relink(&self.missing, &self.found)?;
        if plan.changed_files().next().is_none() {
            anyhow::bail!("nothing in {} names {}", project.root.display(), self.missing.display());
        }
        self.scope.finish(&plan, &project)
    }
}

impl Scope {
    fn project(&self, file: &Path, options: &Options) -> anyhow::Result<Project> {
        recover_move(file)?;
        let file = real_path(file);
        let root = match self.project.clone().or_else(|| find_root(file.parent()?)) {
            Some(root) if !root.is_dir() => anyhow::bail!("{} is not a folder", root.display()),
            Some(root) => root.canonical()?,
            None => Path::new(".").canonical()?,
        };
        Ok(Project { root, kernel_folder: options.kernels.clone(), compiler: options.compiler()? })
    }

    /// Prints each file that is updated, from the project's root.
    fn finish(&self, plan: &MovePlan, project: &Project) -> anyhow::Result<()> {
        console::report(&plan.warnings)?;
        let shown = |file: &Path| {
            let file = plan.relocation.new_path(file).unwrap_or_else(|| file.to_owned());
            file.strip_prefix(&project.root).unwrap_or(&file).to_owned()
        };
        let files: Vec<_> = plan.changed_files().map(shown).collect();
        if !self.dry_run {
            plan.apply()?;
        }
        console::list(&files)?;
        let verb = if self.dry_run { "Would update" } else { "Updated" };
        console::say(format!(
            "{verb} {} in {}",
            counted(files.len(), "file"),
            project.root.display()
        ));
        Ok(())
    }
}
