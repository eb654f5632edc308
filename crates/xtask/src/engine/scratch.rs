//! The git repository in which the staged source is edited.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};

pub struct Scratch {
    root: PathBuf,
}

/// A commit that stands for an edit.
pub struct Commit {
    pub id: String,
    pub name: String,
    pub reason: String,
    pub files: Vec<String>,
}

impl Scratch {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn path(&self, package: &str) -> PathBuf {
        self.root.join(package)
    }

    pub fn is_clean(&self) -> Result<bool> {
        Ok(!self.root.join(".git").exists() || self.git(&["status", "--porcelain"])?.is_empty())
    }

    /// Drops the history. The files stay, so that a shell or an editor that is inside keeps working.
    pub fn start_again(&self) -> Result<()> {
        if self.root.join(".git").exists() {
            fs::remove_dir_all(self.root.join(".git"))?;
        }
        fs::create_dir_all(&self.root)?;
        self.git(&["init", "--initial-branch=edits"]).map(drop)
    }

    /// Commits the changes under `paths`, or all of them if there are no paths.
    pub fn commit(&self, name: &str, reason: &str, paths: &[String]) -> Result<()> {
        self.git_on(&["add", "--all"], paths)?;
        self.git(&["commit", "--allow-empty", "--message", &format!("{name}\n\n{reason}")]).map(drop)
    }

    pub fn changed_files(&self, paths: &[String]) -> Result<Vec<String>> {
        let status = self.git_on(&["status", "--porcelain", "--untracked-files=all"], paths)?;
        Ok(status.lines().filter_map(|line| line.get(3..)).map(str::to_owned).collect())
    }

    pub fn show(&self, commit: &str, path: &str) -> Result<String> {
        self.git(&["show", &format!("{commit}:{path}")])
    }

    /// The commits after the published source, oldest first.
    pub fn commits(&self) -> Result<Vec<Commit>> {
        let read = |id: &str| {
            let message = self.git(&["log", "-1", "--format=%B", id])?;
            let (name, reason) = message.split_once('\n').unwrap_or((&message, ""));
            let files = self.git(&["diff-tree", "-r", "--no-commit-id", "--name-only", id])?;
            let files = files.lines().map(str::to_owned).collect();
            Ok(Commit { id: id.to_owned(), name: name.to_owned(), reason: reason.trim().to_owned(), files })
        };
        self.git(&["rev-list", "--reverse", "HEAD"])?.lines().skip(1).map(read).collect()
    }

    /// Moves the commits onto a root that `commit_root` makes.
    pub fn rebase_onto_new_root(&self, commit_root: impl FnOnce() -> Result<()>) -> Result<()> {
        let old_root = self.git(&["rev-list", "--max-parents=0", "edits"])?;
        self.git(&["checkout", "--orphan", "published"])?;
        commit_root()?;
        self.git(&["rebase", "--onto", "published", old_root.trim(), "edits"])
            .context("resolve the conflicts in target/engine, finish the rebase, and then run `export`")
            .map(drop)
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.git_on(arguments, &[])
    }

    fn git_on(&self, arguments: &[&str], paths: &[String]) -> Result<String> {
        let output = Command::new("git")
            .current_dir(&self.root)
            // Without this, git would find Coil's own repository when the scratch one is missing.
            .env("GIT_DIR", ".git")
            .args(["-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgSign=false"])
            .args(arguments)
            .args(paths)
            .output()
            .context("cannot run git in target/engine; run `layout` first")?;
        ensure!(output.status.success(), "git {}: {}", arguments[0], String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}
