//! Keeps a flag that names an output from destroying a script. `coil --loop-report app.js` is an easy
//! slip, in which the script's name becomes the flag's value.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Options;
use super::flag::Rule;
use crate::SetupError;
use crate::permission::file_identity;

const SCRIPT_EXTENSIONS: [&str; 8] = ["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"];

/// How much of a file with no extension is parsed to tell whether it is a script.
const MAX_PARSED_BYTES: u64 = 4 << 20;

impl Options {
    /// The name and value of each flag that follows `rule`.
    fn files(&self, rule: Rule) -> impl Iterator<Item = (&'static str, &str)> {
        let wanted = self.given.iter().filter(move |it| it.flag.is(rule));
        wanted.filter_map(|it| Some((it.flag.name(), it.value.as_deref()?)))
    }

    /// Refuses an output that is a script, or a file that the run reads. `warnings_file` is from the environment.
    pub fn check_outputs(
        &self,
        script: Option<&Path>,
        warnings_file: Option<&str>,
        cwd: &Path,
    ) -> Result<(), SetupError> {
        let from_environment = warnings_file.map(|name| ("NODE_REDIRECT_WARNINGS", name));
        for (flag, name) in self.files(Rule::Output).chain(from_environment) {
            let path = match (flag, name) {
                ("--test-reporter-destination", "stdout" | "stderr") => continue,
                ("--cpu-prof-name", _) => {
                    cwd.join(self.diagnostics.cpu_prof_dir.clone().unwrap_or_default()).join(name)
                }
                ("--heap-prof-name", _) => {
                    cwd.join(self.heap.prof_dir.clone().unwrap_or_default()).join(name)
                }
                _ => cwd.join(name),
            };
            let inputs = self.files(Rule::Input).map(|(_, name)| cwd.join(name));
            let mut inputs = inputs.chain(script.map(Path::to_owned));
            let is_input = path.ends_with("package.json")
                || path.is_file() && inputs.any(|input| file_identity(&input) == file_identity(&path));
            let mut outputs = self.files(Rule::Output);
            let kind = if is_script(&path) {
                "a script"
            } else if would_hide_script(&path) {
                "short for the name of a script"
            } else if is_input {
                "an input of this run"
            } else if !path.starts_with("/dev") && outputs.any(|output| output.0 != flag && output.1 == name)
            {
                "another flag's output"
            } else {
                continue;
            };
            return Err(SetupError::InvalidOption(format!(
                "{flag}: will not write to {name}, which is {kind}. The output needs a file of its own, as in {flag}=FILE"
            )));
        }
        Ok(())
    }
}

fn is_script(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if has_script_extension(path) || has_script_extension(&real) {
        return true;
    }
    let has_extension = real.extension().is_some();
    let start = read_start(path, if has_extension { "\u{feff}#!".len() as u64 } else { MAX_PARSED_BYTES });
    let text = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
    text.starts_with("#!") || !has_extension && is_javascript(&text)
}

/// `coil app` runs `app.js` only while there is no file called `app`.
fn would_hide_script(path: &Path) -> bool {
    path.extension().is_none() && !path.exists() && path.with_extension("js").is_file()
}

fn has_script_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| SCRIPT_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Empty for a pipe or a terminal, which reading would drain or wait for.
fn read_start(path: &Path, length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut start));
    }
    start
}

/// A lone word and a JSON array parse too, and may well be an earlier output.
fn is_javascript(text: &str) -> bool {
    let parses = || {
        coil_compiler::compile_function(text.into(), &[], &mut || false).is_ok()
            || coil_compiler::compile_module(text.into(), &mut || false).is_ok()
    };
    text.contains(['(', '=', '"', '\'']) && !text.starts_with(['[', '{']) && parses()
}
