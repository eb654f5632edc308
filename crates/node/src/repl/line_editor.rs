//! `rustyline` on a thread of its own, so that the loop runs while the prompt waits.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::mpsc;

use coil_core::native::{Context, ContextExt, Exports, Function, IntoError, IntoJs, JsResult, SysContext};
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_loop::{Receiver, Sender};
use coil_sys::descriptors::standard_input;
use coil_sys::terminal::Mode;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

const HISTORY_SIZE: usize = 1000;

/// The text that the candidates replace, and the candidates.
type Completions = (String, Vec<String>);

/// The name of an event, and its text.
type Event = (&'static str, String);

/// Asks the script for completions, and waits for them.
struct ScriptHelper {
    events: Sender<Event>,
    answers: mpsc::Receiver<Completions>,
}

impl Completer for ScriptHelper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line.get(..cursor).unwrap_or(line);
        self.events.send(("complete", typed.to_owned()));
        let (replaced, candidates) = self.answers.recv().unwrap_or_default();
        Ok((typed.strip_suffix(&replaced).unwrap_or(typed).len(), candidates))
    }
}

impl rustyline::hint::Hinter for ScriptHelper {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for ScriptHelper {}
impl rustyline::validate::Validator for ScriptHelper {}
impl rustyline::Helper for ScriptHelper {}

/// Reads one line for each prompt that arrives.
fn edit_lines(
    prompts: &mpsc::Receiver<String>,
    helper: ScriptHelper,
    history: Option<&PathBuf>,
) -> rustyline::Result<()> {
    let events = helper.events.clone();
    let config = Config::builder().max_history_size(HISTORY_SIZE)?.completion_type(CompletionType::List);
    let mut editor = Editor::<ScriptHelper, FileHistory>::with_config(config.auto_add_history(true).build())?;
    editor.set_helper(Some(helper));
    // The prompt works just as well where the history cannot be read or written.
    _ = history.map(|path| editor.load_history(path));
    for prompt in prompts {
        let event = match editor.readline(&prompt) {
            Ok(line) => ("line", line),
            Err(ReadlineError::Interrupted) => ("interrupt", String::new()),
            Err(error) => return Err(error),
        };
        _ = history.map(|path| editor.append_history(path));
        events.send(event);
    }
    Ok(())
}

struct Connection {
    prompts: mpsc::Sender<String>,
    answers: mpsc::Sender<Completions>,
    terminal_settings: Option<Mode>,
    _events: Receiver<Context>,
}

/// A script may exit while the thread has the terminal in raw mode.
impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(settings) = &self.terminal_settings {
            _ = settings.apply(standard_input());
        }
    }
}

#[derive(Default)]
struct LineEditor(RefCell<Option<Connection>>);

/// `listener` gets `line`, `complete`, `interrupt` and `end`, each with a text.
fn open(history: Option<String>, listener: Function, context: &mut Context) -> JsResult<()> {
    let terminal = Resource::new(Kind::Terminal, context).labelled("repl").announce(context);
    let terminal = OpenResource::holding(terminal, context);
    let (events, receiver) =
        context.event_loop().channel(move |(name, text): Event, context: &mut Context| {
            terminal.call(&listener.0, context, |context| {
                Ok(vec![name.into_js(context)?, text.into_js(context)?])
            });
        });
    let (prompts, prompt_queue) = mpsc::channel();
    let (answers, answer_queue) = mpsc::channel();
    let helper = ScriptHelper { events: events.clone(), answers: answer_queue };
    let thread = std::thread::Builder::new().name("line editor".into()).spawn(move || {
        // The end of input and a terminal that has gone both end the session.
        _ = edit_lines(&prompt_queue, helper, history.map(PathBuf::from).as_ref());
        events.send(("end", String::new()));
    });
    thread.syscall("pthread_create").map_err(|error| error.into_error(context))?;
    let terminal_settings = Mode::of(standard_input()).ok();
    let connection = Connection { prompts, answers, terminal_settings, _events: receiver };
    context.state::<LineEditor>().0.replace(Some(connection));
    Ok(())
}

fn prompt(text: String, context: &mut Context) {
    if let Some(connection) = &*context.state::<LineEditor>().0.borrow() {
        _ = connection.prompts.send(text);
    }
}

fn complete(replaced: String, candidates: Vec<String>, context: &mut Context) {
    if let Some(connection) = &*context.state::<LineEditor>().0.borrow() {
        _ = connection.answers.send((replaced, candidates));
    }
}

fn close(context: &mut Context) {
    context.state::<LineEditor>().0.take();
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("openEditor", ["historyPath", "listener"], open);
    exports.function("showPrompt", ["prompt"], prompt);
    exports.function("sendCompletions", ["replaced", "candidates"], complete);
    exports.function("closeEditor", [], close);
}
